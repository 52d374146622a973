// Splits a command into its steps, for any shell. It also looks inside the shells that the command starts, as in
// `bash -c "…"`.

import { type CallMask, maskOf } from "../../core/call-masks.js";
import type { Step } from "../../core/diagnosis.js";
import type { Shell, ShellCommand } from "../../core/shell-command.js";
import { cutAtWord, shorten } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { shellQuote } from "../../text/words.js";
import {
  inSubshell,
  MAX_STEPS,
  NO_CONTEXT,
  nestContext,
  type ShellContext,
  type SimpleCommand,
  splitPosix,
} from "./posix.js";
import { cmdletOf, isCmdlet, splitPowerShell } from "./powershell.js";
import { kindOf, nextOperand, POSIX_SHELLS, programBaseName, programIndex, programName } from "./programs.js";
import { followSetUp } from "./set-up.js";

const MAX_LINE = 20_000;
const MAX_NESTING = 5;
const MAX_NAME = 80;

const parsed = new WeakMap<ShellCommand, Step[]>();

export function stepsOf(command: ShellCommand): Step[] {
  let steps = parsed.get(command);
  if (!steps) {
    steps = stepsIn(command, NO_CONTEXT, 0);
    followSetUp(steps);
    parsed.set(command, steps);
  }
  return steps;
}

function stepsIn({ line, shell }: ShellCommand, context: ShellContext, nesting: number): Step[] {
  const commands: SimpleCommand[] = Array.isArray(line)
    ? [{ typed: line.map(shellQuote), words: line, ...NO_CONTEXT }]
    : (shell === "posix" ? splitPosix : splitPowerShell)(cutAtWord(line, MAX_LINE));
  const steps = commands.flatMap((command, index) => {
    const step = stepAt(command, programIndex(command.words), shell, nestContext(context, command));
    if (nesting >= MAX_NESTING) return step;
    const [local, remote] = [nestedCommand(step), remoteCommand(step)];
    if (!local && !remote) return step;
    const through = step.typed.slice(0, -1).join(" ");
    const inside = nestContext(step, inSubshell(`-${index}`));
    if (local) return stepsIn(local, inside, nesting + 1).map((one) => ({ ...one, viaShell: one.viaShell ?? through }));
    const inner = remote ? stepsIn(remote, inside, nesting + 1) : [];
    // A step on another machine fails as it would here, but we count it under the program that took it there, such as
    // `ssh`.
    const { typed, program } = step;
    return inner.length > 0 ? inner.map((one) => ({ ...one, typed, program, isRemote: true })) : step;
  });
  return steps.slice(0, MAX_STEPS);
}

/** Builds the step whose program is the word at index `start`. */
export function stepAt(
  { typed, words }: SimpleCommand,
  start: number,
  shell: Shell,
  { exitCodeLost, readsPipe, failureHandled, subshell }: ShellContext,
): Step {
  const fromProgram = words.slice(start);
  const [name, program] = [programBaseName(fromProgram[0]), shorten(programName(fromProgram), MAX_NAME)];
  const base = shell === "powershell" && name === fromProgram[0] ? cmdletOf(name) : name;
  const kind = kindOf(fromProgram, base === name ? program : base);
  // A cmdlet has no exit code, so if it is a check, its failure is hidden as it would be behind a pipe.
  const hidesExit = exitCodeLost || (kind === "check" && isCmdlet(base));
  return {
    typed,
    words,
    start,
    program,
    base,
    kind,
    exitCodeLost: hidesExit,
    readsPipe,
    failureHandled,
    subshell,
    directory: "",
  };
}

/** The command line that `bash -lc`, `pwsh -Command` or `cmd /c` is given to run. */
function nestedCommand({ base, words, start }: Step): ShellCommand | undefined {
  const after = (flag: RegExp): string[] => {
    const at = words.findIndex((word, index) => index > start && flag.test(word));
    return at < 0 ? [] : words.slice(at + 1);
  };
  if (POSIX_SHELLS.has(base)) {
    const [line] = after(/^-\w*c$/);
    return line === undefined ? undefined : { line, shell: "posix" };
  }
  if (!/^(?:pwsh|powershell|cmd)$/i.test(base)) return undefined;
  const line = after(/^(?:-c(?:ommand)?|\/\/?c)$/i).join(" ");
  return line ? { line, shell: "powershell" } : undefined;
}

/** The command that `ssh` or `docker exec` runs somewhere else. */
function remoteCommand({ program, words, start }: Step): ShellCommand | undefined {
  if (program !== "ssh" && !/^docker (?:compose )?exec$/.test(program)) return undefined;
  // `ssh -i` and `-o` take a value, and `docker exec -i` takes none.
  const valued = program === "ssh" ? /^-[iolJ]$/ : /^-[ew]$/;
  const rest = words.slice(program === "ssh" ? start + 1 : words.indexOf("exec", start) + 1);
  const plain = rest.map((word, index) => (valued.test(rest[index - 1] ?? "") ? "-" : word));
  const inner = rest.slice(nextOperand(plain, 0) + 1);
  return inner.length === 0 ? undefined : { line: program === "ssh" ? inner.join(" ") : inner, shell: "posix" };
}

/**
 * The step that is the point of the command. That is its last check, or else its last step that is neither set-up nor a
 * filter.
 */
export function mainStep(steps: Step[]): Step | undefined {
  const working = steps.filter(({ kind }) => kind !== "setUp");
  return (
    working.findLast(({ kind }) => kind === "check") ??
    working.findLast(({ readsPipe }) => !readsPipe) ??
    working.at(-1) ??
    steps.at(-1)
  );
}

const WORD = /(?:"[^"]*"|'[^']*'|>&|[^\s;|&])+|&&|\|\||[;|&\n]/g;
/** Shown between the lines of a script, which would otherwise look like one command. */
const LINE_BREAK = "⏎";
const MAX_WORDS = 200;

/**
 * A copy of the step that is safe to keep and show. We mask its text as a whole, because it is often the word before a
 * secret that gives it away.
 */
export function maskedStep(step: Step, mask: CallMask["inCall"]): Step {
  const text = step.typed.join(" ");
  const masked = mask(text);
  const [activation, viaShell] = [step.activation, step.viaShell].map((one) => one && mask(one));
  const rest = { program: maskSecrets(step.program), activation, viaShell };
  return masked === text ? { ...step, ...rest } : { ...step, ...rest, ...wordsIn(masked) };
}

/**
 * Presents a whole command line as one masked step. This is for a mistake that is in no single step, such as an
 * unclosed quote.
 */
export function wholeLine(command: ShellCommand, step: Step): Step {
  const { line } = command;
  const text = Array.isArray(line) ? (line.at(-1) ?? "") : line;
  return {
    ...step,
    ...wordsIn(maskOf({ command }).inCall(cutAtWord(text, MAX_LINE))),
    start: 0,
    directory: "",
    activation: undefined,
  };
}

/** Whether this word of a whole line only joins two steps. */
export function isOperator(word: string): boolean {
  return word === LINE_BREAK || /^[;|&]+$/.test(word);
}

function wordsIn(text: string): Pick<Step, "typed" | "words"> {
  const lines = text.trim().replaceAll("\\\n", " ").replace(/\n\s*/g, "\n");
  const typed = (lines.match(WORD)?.slice(0, MAX_WORDS) ?? []).map((word) => (word === "\n" ? LINE_BREAK : word));
  return { typed, words: typed.map((word) => word.replace(/["']/g, "")) };
}
