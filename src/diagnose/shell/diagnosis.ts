// A command and its output -> whose fault a failure is, which program failed, and whether a pipe hid one.

import type { Blame } from "../../model/call.js";
import { baseName } from "./programs.js";
import type { Sign } from "./signs.js";
import { SHELL_PREFIX, SIGNS } from "./signs.js";
import type { Step } from "./steps.js";
import { mainStep, stepsOf } from "./steps.js";

export interface Finding {
  blame: Blame;
  /** The name of the sign that showed it. */
  sign: string | undefined;
  /** The line of the output that shows it. */
  evidence: string | undefined;
  /** What that line says is wrong. */
  word: string | undefined;
  step: Step | undefined;
}

const MAX_LINE = 400;
/** A line may match many times in what a viewer printed, and none be trusted. */
const MAX_TRIES = 20;
/** A timeout, and the signals that end a process from outside. */
const STOPPED = new Set([124, 130, 137, 143]);
const NOT_RUNNABLE = new Set([126, 127]);

/** No such host, no connection, a timeout: all that `curl -s` says. */
const CURL_NETWORK = new Set([6, 7, 28]);

const LONG_OUTPUT = 500;
/** How a shell or a viewer starts a line of its own, among those that it quotes. */
const OWN_LINE = /^(?:[\w/()]{1,40}:(?:\w+:)*(?: |\d+: )|unknown ).*/gm;

const SEARCHES = SIGNS.map(({ line }) => new RegExp(line, `${line.flags}g`));

/** `exit` is undefined for a command that failed without a code. */
export function diagnoseFailure(command: string, exit: number | undefined, output: string): Finding {
  const steps = stepsOf(command);
  const found = findSign(() => steps, output, false);
  const byCode = NOT_RUNNABLE.has(exit ?? 0) ? "mistake" : STOPPED.has(exit ?? 0) ? "environment" : undefined;
  if (found && (!byCode || found.blame === byCode)) return found;
  const isSilent = output.trim() === "";
  const step = lastToRun(steps, isSilent);
  const blame = byCode ?? (exit === undefined ? "unknown" : blameByKind(step, exit, isSilent));
  return { blame, sign: undefined, evidence: undefined, word: undefined, step };
}

/** For a command that exited 0. It is parsed only if its output has a sign, or would take longer to search. */
export function diagnoseSuccess(command: string, output: string): Finding | undefined {
  if (!/[|;\n]/.test(command)) return undefined;
  let steps: Step[] | undefined;
  const parsed = (): Step[] => {
    steps ??= stepsOf(command);
    return steps;
  };
  const isQuotation = output.length > LONG_OUTPUT && parsed().every(isQuoting);
  return findSign(parsed, isQuotation ? (output.match(OWN_LINE)?.join("\n") ?? "") : output, true);
}

function findSign(stepsOfCommand: () => Step[], output: string, hidden: boolean): Finding | undefined {
  for (const [index, sign] of SIGNS.entries()) {
    const search = SEARCHES[index];
    if (!search || (hidden && sign.needsExit)) continue;
    search.lastIndex = 0;
    for (let tries = 0, match = search.exec(output); match && tries < MAX_TRIES; tries++, match = search.exec(output)) {
      const [evidence, word] = [lineAround(output, match.index), match.groups?.word];
      const step = printerOf(sign, evidence, word, stepsOfCommand(), hidden);
      if (!step) continue;
      const blame = blameFor(sign, step, evidence);
      // `ls x 2>/dev/null || echo none` got its answer, and a check that passes may print any error on its way.
      if (hidden && blame !== sign.blame && (step.guarded || step.kind === "check")) continue;
      return { blame, sign: sign.name, evidence, word, step: namedBy(sign, word, step) };
    }
  }
  return undefined;
}

function lineAround(text: string, at: number): string {
  const start = Math.max(text.lastIndexOf("\n", at) + 1, at - MAX_LINE / 2);
  return (
    text
      .slice(start, start + MAX_LINE)
      .split(/[\r\n]/, 1)[0]
      ?.trim() ?? ""
  );
}

/** The step that the line is about, or undefined if it cannot be trusted to be about any. */
function printerOf(
  sign: Sign,
  evidence: string,
  word: string | undefined,
  all: Step[],
  hidden: boolean,
): Step | undefined {
  const steps = hidden ? all.filter(({ masked }) => masked) : all;
  if (word !== undefined) return stepWithWord(word, evidence, SHELL_PREFIX.test(evidence) ? all : steps, hidden);
  if (sign.name === "syntax")
    return hidden && all.every(isQuoting) ? undefined : (all.find(({ kind }) => kind !== "setUp") ?? all[0]);
  if (sign.name === "script") return steps.findLast(({ kind }) => kind === "inline" || (kind === "own" && !hidden));
  if (sign.name === "nothing") return steps.find(({ program }) => sign.by?.test(program));
  if (sign.blame === "expected") return checkThatSaid(sign, steps, hidden);
  const named = stepThatSigned(evidence, steps, hidden);
  if (named) return named;
  // A viewer that failed printed its own error. One that worked may be quoting any.
  if (hidden && sign.blame === "mistake" && all.some((step) => isQuoting(step) && !step.piped && step.kind !== "setUp"))
    return undefined;
  const printers = steps.filter((step) =>
    hidden ? !isQuoting(step) && !step.words.includes("--help") : step.kind !== "setUp",
  );
  const sources = printers.filter(({ piped }) => !piped);
  return mainStep(sources.filter(({ masked }) => masked === hidden)) ?? mainStep(sources) ?? mainStep(printers);
}

function stepWithWord(word: string, evidence: string, steps: Step[], hidden: boolean): Step | undefined {
  const flagOf = (text: string): string | undefined => text.replace(/^-+/, "").split("=")[0];
  const isIn = (one: string): boolean =>
    flagOf(one) === flagOf(word) ||
    one.split(",").includes(word) ||
    (word.length === 1 && /^-\w/.test(one) && one.includes(word));
  const holders = steps.filter(({ words }) => words.some(isIn));
  const signed = holders.find(({ base }) => evidence.startsWith(`${base}:`));
  if (!SHELL_PREFIX.test(evidence)) return signed ?? holders.find(({ kind }) => kind !== "search" || !hidden);
  // A script or a task may run a program that its command line does not show.
  return (
    holders[0] ?? steps.findLast(({ kind }) => kind === "check" || kind === "own" || (!hidden && kind !== "setUp"))
  );
}

function checkThatSaid({ by }: Sign, steps: Step[], hidden: boolean): Step | undefined {
  const isTheirs = ({ program }: Step): boolean => by?.test(program) ?? false;
  const checks = steps.filter(
    (step) => !isQuoting(step) && (!hidden || step.kind === "check" || step.kind === "own" || isTheirs(step)),
  );
  const deciding = checks.filter(({ masked }) => masked === hidden);
  return deciding.find(isTheirs) ?? checks.find(isTheirs) ?? mainStep(deciding) ?? mainStep(checks);
}

/** Most programs start an error with their name, and git with "fatal" or "error". */
function stepThatSigned(evidence: string, steps: Step[], hidden: boolean): Step | undefined {
  const signer = baseName(evidence.replace(SHELL_PREFIX, "").split(":", 1)[0] ?? "");
  const isGits = signer === "fatal" || signer === "error";
  const signers = steps.filter((step) =>
    isGits ? step.base === "git" && !(hidden && isQuoting(step) && signer === "error") : step.base === signer,
  );
  const isNamed = ({ words }: Step): boolean => words.slice(1).some((one) => one.length > 3 && evidence.includes(one));
  return signers.find(isNamed) ?? (isGits ? signers.at(-1) : signers[0]);
}

export function isQuoting({ kind }: Step): boolean {
  return kind === "viewer" || kind === "search" || kind === "probe" || kind === "setUp";
}

/** A probe's "no" is its answer, and so is the complaint of a program that is being tried out, or a check's `error:`. */
function blameFor({ blame, name }: Sign, { kind, program, words }: Step, evidence: string): Blame {
  const isBuilt =
    /^(go|cargo) run$/.test(program) || words.some((word) => word.startsWith("/tmp/") && baseName(word) === program);
  const isAnswer =
    (kind === "probe" && /^(path|glob|request)$/.test(name)) ||
    (kind === "own" && (/^(name|request|script)$/.test(name) || (name === "option" && isBuilt))) ||
    (kind === "check" &&
      name === "request" &&
      !program.startsWith("git ") &&
      !/usage|not found|no such|did not match|unknown/i.test(evidence));
  return isAnswer ? "expected" : blame;
}

/** A wrapper that is not installed is the program that failed. */
function namedBy({ name }: Sign, word: string | undefined, step: Step): Step {
  const isWrapper =
    name === "program" && word !== undefined && step.typed.includes(word) && baseName(word) !== step.base;
  return isWrapper ? { ...step, program: baseName(word) } : step;
}

/** The step whose exit code is the call's, as far as that can be told. */
function lastToRun(steps: Step[], isSilent: boolean): Step | undefined {
  const deciding = steps.filter(({ masked, kind }) => !masked && kind !== "setUp");
  // Only a question fails without a word.
  const last =
    (isSilent ? deciding.findLast(({ kind }) => kind === "probe" || kind === "search") : undefined) ?? deciding.at(-1);
  if (last?.kind === "search" || last?.kind === "probe" || last?.kind === "own") return last;
  return mainStep(deciding.filter(({ piped }) => !piped)) ?? mainStep(steps);
}

function blameByKind(step: Step | undefined, exit: number, isSilent: boolean): Blame {
  if (
    step?.kind === "probe" ||
    step?.kind === "check" ||
    step?.kind === "own" ||
    (step?.kind === "search" && exit === 1)
  )
    return "expected";
  if (step?.base === "curl" && CURL_NETWORK.has(exit)) return "environment";
  return step?.kind === "inline" && !isSilent ? "mistake" : "unknown";
}
