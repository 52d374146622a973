// A POSIX command line -> its simple commands, in order.
import { type Command, parse } from "unbash";
import type { Step } from "../../core/diagnosis.js";
import { dig, listAt } from "../../text/json.js";

/** What the line around a simple command does to it. */
export type Around = Pick<Step, "masked" | "piped" | "guarded" | "subshell">;
export type SimpleCommand = Around & Pick<Step, "typed" | "words">;

export const ALONE: Around = { masked: false, piped: false, guarded: false, subshell: "" };
export const MAX_STEPS = 200;
const MAX_DEPTH = 30;
/** The parts of a compound command that hold commands. */
const BODIES = ["command", "clause", "then", "elif", "else", "items", "body"];
const SILENCED = /^[2&]>\s*\/dev\/null/;

export function splitPosix(line: string): SimpleCommand[] {
  const found: SimpleCommand[] = [];

  function visit(node: unknown, around: Around, depth: number): void {
    if (typeof node !== "object" || node === null || depth > MAX_DEPTH || found.length >= MAX_STEPS) return;
    const type = dig(node, "type");
    if (type === "Command") {
      add(node as Command, around);
      return;
    }
    if (type === "TestCommand") found.push({ typed: ["test"], words: ["test"], ...around });
    const [commands, operators] = [Array.isArray(node) ? node : listAt(node, "commands"), listAt(node, "operators")];
    for (const [index, inner] of commands.slice(0, MAX_STEPS).entries()) {
      const guarded = operators.includes("||", index);
      const masked = type === "AndOr" ? guarded : index < commands.length - 1;
      const piped = type === "Pipeline" && index > 0;
      visit(inner, within(around, { ...ALONE, masked, piped, guarded }), depth + 1);
    }
    const inside = type === "Subshell" ? within(around, inSubshell(`${dig(node, "pos")}`)) : around;
    for (const key of BODIES)
      visit(dig(node, key), key === "clause" ? { ...inside, masked: true, guarded: true } : inside, depth + 1);
  }

  function add({ name, prefix, args, redirects }: Command, { masked, piped, guarded, subshell }: Around): void {
    if (!name) return;
    const parts = [...prefix.filter((part) => part.type === "Assignment"), name, ...args];
    found.push({
      typed: parts.map(({ text }) => text),
      words: parts.map((part) => (part.type === "Word" ? part.value : part.text)),
      masked,
      piped,
      subshell,
      guarded: guarded || redirects.some(({ pos, end }) => SILENCED.test(line.slice(pos, end))),
    });
  }

  visit(parse(line), ALONE, 0);
  return found;
}

/** `name` tells it from the other subshells of its line. */
export function inSubshell(name: string): Around {
  return { ...ALONE, subshell: `(${name}` };
}

export function within(outer: Around, inner: Around): Around {
  return {
    masked: outer.masked || inner.masked,
    piped: outer.piped || inner.piped,
    guarded: outer.guarded || inner.guarded,
    subshell: outer.subshell + inner.subshell,
  };
}
