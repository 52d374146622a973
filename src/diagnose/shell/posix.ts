// Splits a POSIX command line into its simple commands, in order.

import { type Command, parse } from "unbash";
import type { Step } from "../../core/diagnosis.js";
import { dig, listAt } from "../../text/json.js";

/** How a simple command is affected by the operators around it. */
export type ShellContext = Pick<Step, "exitCodeLost" | "readsPipe" | "failureHandled" | "subshell">;
export type SimpleCommand = ShellContext & Pick<Step, "typed" | "words">;

export const NO_CONTEXT: ShellContext = { exitCodeLost: false, readsPipe: false, failureHandled: false, subshell: "" };
export const MAX_STEPS = 200;
const MAX_DEPTH = 30;
/** The parts of a compound command that hold commands. */
const BODIES = ["command", "clause", "then", "elif", "else", "items", "body"];
const SILENCED = /^[2&]>\s*\/dev\/null/;

export function splitPosix(line: string): SimpleCommand[] {
  const found: SimpleCommand[] = [];

  function visit(node: unknown, context: ShellContext, depth: number): void {
    if (typeof node !== "object" || node === null || depth > MAX_DEPTH || found.length >= MAX_STEPS) return;
    const type = dig(node, "type");
    if (type === "Command") {
      add(node as Command, context);
      return;
    }
    if (type === "TestCommand") found.push({ typed: ["test"], words: ["test"], ...context });
    const [commands, operators] = [Array.isArray(node) ? node : listAt(node, "commands"), listAt(node, "operators")];
    for (const [index, inner] of commands.slice(0, MAX_STEPS).entries()) {
      const failureHandled = operators.includes("||", index);
      const exitCodeLost = type === "AndOr" ? failureHandled : index < commands.length - 1;
      const readsPipe = type === "Pipeline" && index > 0;
      visit(inner, nestContext(context, { ...NO_CONTEXT, exitCodeLost, readsPipe, failureHandled }), depth + 1);
    }
    const inside = type === "Subshell" ? nestContext(context, inSubshell(`${dig(node, "pos")}`)) : context;
    // The condition of an `if` or a `while` is allowed to fail.
    const inCondition = { ...inside, exitCodeLost: true, failureHandled: true };
    for (const key of BODIES) visit(dig(node, key), key === "clause" ? inCondition : inside, depth + 1);
  }

  function add(
    { name, prefix, args, redirects }: Command,
    { exitCodeLost, readsPipe, failureHandled, subshell }: ShellContext,
  ): void {
    if (!name) return;
    const parts = [...prefix.filter((part) => part.type === "Assignment"), name, ...args];
    found.push({
      typed: parts.map(({ text }) => text),
      words: parts.map((part) => (part.type === "Word" ? part.value : part.text)),
      exitCodeLost,
      readsPipe,
      subshell,
      failureHandled: failureHandled || redirects.some(({ pos, end }) => SILENCED.test(line.slice(pos, end))),
    });
  }

  visit(parse(line), NO_CONTEXT, 0);
  return found;
}

/** `name` must be different for each subshell of a command line. */
export function inSubshell(name: string): ShellContext {
  return { ...NO_CONTEXT, subshell: `(${name}` };
}

export function nestContext(outer: ShellContext, inner: ShellContext): ShellContext {
  return {
    exitCodeLost: outer.exitCodeLost || inner.exitCodeLost,
    readsPipe: outer.readsPipe || inner.readsPipe,
    failureHandled: outer.failureHandled || inner.failureHandled,
    subshell: outer.subshell + inner.subshell,
  };
}
