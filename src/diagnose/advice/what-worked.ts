// Lists what a successful call proves to work. Advice is tested against these, so that we never tell an agent to avoid
// something that works.

import { argsOf, type Call } from "../../core/call.js";
import type { Step } from "../../core/diagnosis.js";
import { isObject, jsonTypeOf } from "../../text/json.js";
import { type CallLocation, foldersAbove, isInProject, resolveInProject, targetOf } from "../shell/paths.js";
import { argumentsOf, ownersOf, printsOthersText, TAKES_A_PATTERN } from "../shell/programs.js";
import { cdTarget } from "../shell/set-up.js";
import { stepsOf } from "../shell/steps.js";
import { pathsMadeByCommand, pathsMadeByTool } from "./made-paths.js";

/**
 * Each thing that can work has a key, such as `word grep -r`. A call records keys, and a rule asks about the same keys.
 */
export const SUCCESS_KEY = {
  /** A tool, or a program that the shell found on its usual PATH. */
  program: (name: string) => `program ${name}`,
  /** A program's flag, flag value or subcommand. For a tool, it is an argument's name or a short value. */
  word: (owner: string, word: string) => `word ${owner} ${word}`,
  type: (tool: string, argument: string, type: string) => `type ${tool} ${argument} ${type}`,
  severalOperands: (owner: string) => `operands ${owner}`,
  directory: (program: string, directory: string) => `in ${program} ${directory}`,
  /** A tool worked, but the log does not have its arguments. */
  unlogged: (tool: string) => `unlogged ${tool}`,
  /** A file or folder that was used, or that holds something which was. */
  path: (path: string) => `path ${path}`,
  /** A file or folder that a call created. */
  made: (path: string) => `made ${path}`,
  /** A tool worked when it was given this path and no other argument, such as a line limit. */
  whole: (tool: string, path: string) => `whole ${tool} ${path}`,
};

const MAX_WORD = 120;
const MAX_WORDS = 40;

export type CommandThatRan = Pick<Call, "command" | "diagnosis" | "result"> & CallLocation;

export function successKeysOfCommand(call: CommandThatRan): string[] {
  const steps = stepsThatWorked(call);
  return [
    ...steps.flatMap((step) => keysOfStep(step, call)),
    ...withFolders(pathsMadeByCommand(call, steps)).map(SUCCESS_KEY.made),
  ];
}

/**
 * The steps of a command that we know ran properly. A check that failed has still run, so its program and flags work.
 */
export function stepsThatWorked({ command, diagnosis, result }: CommandThatRan): Step[] {
  if (!command || result.running || result.repeatsError || (diagnosis && diagnosis.blame !== "expected")) return [];
  // The steps after a check that failed may not have run.
  const all = stepsOf(command);
  const steps = diagnosis ? all.slice(0, all.findIndex(({ program }) => program === diagnosis.step?.program) + 1) : all;
  // If `make | grep done` printed nothing, the filter has hidden both the exit code and any error of the steps before
  // it.
  const filter = result.isSilent ? steps.findLastIndex(({ readsPipe, kind }) => readsPipe && kind === "search") : -1;
  const answeredNo = (step: Step): boolean => diagnosis !== undefined && step.kind === "probe";
  return steps.filter((step, index) => index >= filter && !step.failureHandled && !answeredNo(step));
}

export function successKeysOfTool(call: Call): string[] {
  const { tool } = call;
  const args = argsOf(call);
  const entries = isObject(args) ? Object.entries(args) : [];
  const keys = [SUCCESS_KEY.program(tool)];
  if (args === undefined) keys.push(SUCCESS_KEY.unlogged(tool));
  for (const [name, value] of entries) {
    keys.push(SUCCESS_KEY.word(tool, name), SUCCESS_KEY.type(tool, name, jsonTypeOf(value)));
    if (typeof value === "string" && /^[\w:-]{1,60}$/.test(value)) keys.push(SUCCESS_KEY.word(tool, value));
  }
  const target = targetOf(call);
  if (target) keys.push(...withFolders([target]).map(SUCCESS_KEY.path));
  keys.push(...withFolders(pathsMadeByTool(call)).map(SUCCESS_KEY.made));
  if (target && entries.length === 1) keys.push(SUCCESS_KEY.whole(tool, target));
  return keys;
}

function keysOfStep(step: Step, call: CommandThatRan): string[] {
  const paths = pathsIn(step).map((path) => resolveInProject(path, call, step.directory));
  const keys = withFolders(paths).map(SUCCESS_KEY.path);
  if (step.kind === "setUp") return keys;
  const words = step.words.slice(step.start + 1, MAX_WORDS).flatMap(partsOf);
  for (const owner of new Set([...ownersOf(step), step.base])) {
    for (const word of words) keys.push(SUCCESS_KEY.word(owner, word));
    if (plainOperands(step).length > 1) keys.push(SUCCESS_KEY.severalOperands(owner));
  }
  for (const program of programsOnPath(step)) keys.push(SUCCESS_KEY.program(program));
  if (!printsOthersText(step)) {
    keys.push(SUCCESS_KEY.directory(step.program, resolveInProject(".", call, step.directory)));
  }
  return keys;
}

function withFolders(paths: string[]): string[] {
  return paths.flatMap((path) => (isInProject(path) ? [...foldersAbove(path), path] : path));
}

/** Splits a word into its parts. `--only=a,b` gives `--only`, `a` and `b`, and `-rn` gives `-rn`, `-r` and `-n`. */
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

/**
 * The words of a step that may be paths which exist. The first operand of a search is its pattern, and `rm -f` works
 * without its file.
 */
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

/** The programs of a step that the shell looks for on its usual PATH. In `timeout 5 make`, those are both. */
export function programsOnPath({ words, start, activation }: Step): string[] {
  const before = words.slice(0, start).filter((word) => !/^\w+=/.test(word));
  if (activation || words.slice(0, start).some((word) => word.startsWith("PATH="))) return [];
  const isPlain = before.every((word) => /^(?:env|time|timeout|xargs|nohup|[-\d].*)$/.test(word));
  return [...before.slice(0, 1), ...(isPlain ? words.slice(start, start + 1) : [])];
}
