// A command line -> the simple commands in it, in order.
import { type Command, parse } from "unbash";
import { shorten } from "../../text/excerpt.js";
import { dig, listAt } from "../../text/json.js";
import type { Kind } from "./programs.js";
import { baseName, kindOf, programName, SHELLS, unwrapped } from "./programs.js";

export interface Step {
  /** As typed, with its variables and wrappers, and without redirections. */
  typed: string[];
  /** The same, without quotes. */
  words: string[];
  program: string;
  /** The name of the file that is run. */
  base: string;
  kind: Kind;
  /** A pipe, `;` or `||` after it keeps its exit code from being the call's. */
  masked: boolean;
  /** It reads a pipe. */
  piped: boolean;
  /** Its failure was foreseen, by `||` or by silencing its errors. */
  guarded: boolean;
}

type Around = Pick<Step, "masked" | "piped" | "guarded">;

const MAX_DEPTH = 30;
const MAX_STEPS = 200;
/** The parts of a compound command that hold commands. */
const BODIES = ["command", "clause", "then", "elif", "else", "items", "body"];

export function stepsOf(command: string): Step[] {
  const steps: Step[] = [];

  function visit(node: unknown, around: Around, depth: number): void {
    if (typeof node !== "object" || node === null || depth > MAX_DEPTH || steps.length >= MAX_STEPS) return;
    const type = dig(node, "type");
    if (type === "Command") {
      addCommand(node as Command, around, depth);
      return;
    }
    if (type === "TestCommand") steps.push(stepOf(["test"], ["test"], around));
    const [commands, operators] = [Array.isArray(node) ? node : listAt(node, "commands"), listAt(node, "operators")];
    for (const [index, inner] of commands.slice(0, MAX_STEPS).entries()) {
      const guarded = operators.includes("||", index);
      const masked = type === "AndOr" ? guarded : index < commands.length - 1;
      const piped = type === "Pipeline" && index > 0;
      visit(
        inner,
        { masked: around.masked || masked, piped: around.piped || piped, guarded: around.guarded || guarded },
        depth + 1,
      );
    }
    for (const key of BODIES)
      visit(dig(node, key), key === "clause" ? { ...around, masked: true, guarded: true } : around, depth + 1);
  }

  function addCommand({ name, prefix, args, redirects }: Command, around: Around, depth: number): void {
    if (!name) return;
    const parts = [...prefix.filter((part) => part.type === "Assignment"), name, ...args];
    const words = parts.map((part) => (part.type === "Word" ? part.value : part.text));
    const silenced = redirects.some((redirect) =>
      /^[2&]>\s*\/dev\/null/.test(command.slice(redirect.pos, redirect.end)),
    );
    const step = stepOf(
      parts.map(({ text }) => text),
      words,
      { ...around, guarded: around.guarded || silenced },
    );
    const flag = SHELLS.has(step.base) ? words.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    if (flag < 0) steps.push(step);
    else visit(parse(words[flag + 1] ?? ""), around, depth + 1);
  }

  visit(parse(command), { masked: false, piped: false, guarded: false }, 0);
  return steps;
}

function stepOf(typed: string[], words: string[], { masked, piped, guarded }: Around): Step {
  const own = unwrapped(words.slice(words.findIndex((word) => !/^\w+=/.test(word))));
  const program = shorten(programName(own), 80);
  return { typed, words, program, base: baseName(own[0] ?? ""), kind: kindOf(own, program), masked, piped, guarded };
}

/** The step that a command is for: its last check, or else its last step that is neither set-up nor a filter. */
export function mainStep(steps: Step[]): Step | undefined {
  const working = steps.filter(({ kind }) => kind !== "setUp");
  return (
    working.findLast(({ kind }) => kind === "check") ??
    working.findLast(({ piped }) => !piped) ??
    working.at(-1) ??
    steps.at(-1)
  );
}
