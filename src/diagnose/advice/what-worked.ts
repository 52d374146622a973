// What a call that worked shows to work. Advice is tested against these, so that it forbids nothing that works.

import { argsOf, type Call } from "../../core/call.js";
import type { Step } from "../../core/diagnosis.js";
import { labelOf } from "../../core/labels.js";
import { hashOf } from "../../text/hash.js";
import { isObject, jsonTypeOf } from "../../text/json.js";
import { resolveInProject, targetOf } from "../shell/paths.js";
import { argumentsOf, ownersOf, printsOthersText, TAKES_A_PATTERN } from "../shell/programs.js";
import { cdTarget } from "../shell/set-up.js";
import { stepsOf } from "../shell/steps.js";

/** The name of each kind of use. A rule asks for the same name that a call gave. */
export const SUCCESS_KEY = {
  /** A program that was found with no help, or a tool. */
  program: (name: string) => `program ${name}`,
  /** A flag, a flag's value or a subcommand. Of a tool: an argument's name, or a short value. */
  word: (owner: string, word: string) => `word ${owner} ${word}`,
  type: (tool: string, argument: string, type: string) => `type ${tool} ${argument} ${type}`,
  severalOperands: (owner: string) => `operands ${owner}`,
  directory: (program: string, directory: string) => `in ${program} ${directory}`,
  /** A tool worked, and the log does not say with what. */
  unlogged: (tool: string) => `unlogged ${tool}`,
  path: (path: string) => `path ${path}`,
  /** A tool was given this path and nothing else, such as a limit. */
  whole: (tool: string, path: string) => `whole ${tool} ${path}`,
};

const MAX_WORD = 120;
const MAX_WORDS = 40;

export function hashOfUse(use: string, project: string): number {
  return hashOf(use, hashOf(project));
}

/** A check that failed has still run, so its program and flags work. */
export function usesOf(call: Call): number[] {
  const uses = call.command ? stepsThatWorked(call).flatMap((step) => ofStep(step, call)) : ofTool(call);
  const project = hashOf(labelOf(call, "project") ?? "");
  return uses.map((use) => hashOf(use, project));
}

/** The steps of a command that are known to have run as they should. */
export function stepsThatWorked({ command, diagnosis, result }: Call): Step[] {
  if (!command || result.running || (diagnosis && diagnosis.blame !== "expected")) return [];
  // The steps after a check that failed may not have run.
  const all = stepsOf(command);
  const steps = diagnosis ? all.slice(0, all.findIndex(({ program }) => program === diagnosis.step?.program) + 1) : all;
  // A filter that let nothing through has hidden both the exit code and the error.
  const filter = result.isSilent ? steps.findLastIndex(({ readsPipe, kind }) => readsPipe && kind === "search") : -1;
  const answeredNo = (step: Step): boolean => diagnosis !== undefined && step.kind === "probe";
  return steps.filter((step, index) => index >= filter && !step.failureHandled && !answeredNo(step));
}

function ofTool(call: Call): string[] {
  const [{ tool }, args, target] = [call, argsOf(call), targetOf(call)];
  const entries = isObject(args) ? Object.entries(args) : [];
  const uses = [SUCCESS_KEY.program(tool), ...(args === undefined ? [SUCCESS_KEY.unlogged(tool)] : [])];
  for (const [key, value] of entries) {
    uses.push(SUCCESS_KEY.word(tool, key), SUCCESS_KEY.type(tool, key, jsonTypeOf(value)));
    if (typeof value === "string" && /^[\w:-]{1,60}$/.test(value)) uses.push(SUCCESS_KEY.word(tool, value));
  }
  if (target) uses.push(SUCCESS_KEY.path(target), ...(entries.length === 1 ? [SUCCESS_KEY.whole(tool, target)] : []));
  return uses;
}

function ofStep(step: Step, call: Call): string[] {
  const uses = pathsIn(step).map((path) => SUCCESS_KEY.path(resolveInProject(path, call, step.directory)));
  if (step.kind === "setUp") return uses;
  const words = step.words.slice(step.start + 1, MAX_WORDS).flatMap(partsOf);
  for (const owner of new Set([...ownersOf(step), step.base])) {
    for (const word of words) uses.push(SUCCESS_KEY.word(owner, word));
    if (plainOperands(step).length > 1) uses.push(SUCCESS_KEY.severalOperands(owner));
  }
  for (const program of programsOnPath(step)) uses.push(SUCCESS_KEY.program(program));
  if (!printsOthersText(step))
    uses.push(SUCCESS_KEY.directory(step.program, resolveInProject(".", call, step.directory)));
  return uses;
}

/** A word and what it holds: a flag and its value, the items of a list, the letters of `-rn`. */
export function partsOf(word: string): string[] {
  if (word.length > MAX_WORD) return [];
  if (/^-[A-Za-z]{2,5}$/.test(word)) return [word, ...Array.from(word.slice(1), (letter) => `-${letter}`)];
  return word.startsWith("-") ? word.split(/(?<=^[^=]*)=|,/) : word.split(",");
}

/** The operands before any `--`, without those that may be a flag's value. */
export function plainOperands(step: Step): string[] {
  const words = argumentsOf(step);
  const beforeDashes = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  return beforeDashes.filter((word, index) => !word.startsWith("-") && !/^-[^=]*$/.test(beforeDashes[index - 1] ?? ""));
}

/** The words of a step that may be paths which exist. A search's first operand is its pattern, and `rm -f` needs no file. */
export function pathsIn(step: Step): string[] {
  if (step.kind === "setUp" || step.base === "rm") return [cdTarget(step) ?? []].flat();
  const [program = "", words] = [step.words[step.start], argumentsOf(step).slice(0, MAX_WORDS)];
  const operands = words.filter(
    (word, index) => !word.startsWith("-") && !TAKES_A_PATTERN.test(words[index - 1] ?? ""),
  );
  const paths = operands
    .slice(step.kind === "search" ? 1 : 0)
    .filter((word) => printsOthersText(step) || /[./\\]/.test(word));
  return [...(program.includes("/") ? [program] : []), ...paths].filter((word) => /^[^\n*|]{1,300}$/.test(word));
}

/** The programs of a step that the shell looks for on its usual PATH. */
export function programsOnPath({ words, start, activation }: Step): string[] {
  const before = words.slice(0, start).filter((word) => !/^\w+=/.test(word));
  if (activation || words.slice(0, start).some((word) => word.startsWith("PATH="))) return [];
  const isPlain = before.every((word) => /^(?:env|time|timeout|xargs|nohup|[-\d].*)$/.test(word));
  return [...before.slice(0, 1), ...(isPlain ? words.slice(start, start + 1) : [])];
}
