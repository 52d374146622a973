// The one entry: a call that failed, openly or hidden, or was refused -> its diagnosis.
// Rules read the raw text, since a mask could hide a sign. Whatever they hand on is masked.

import { stripVTControlCharacters } from "node:util";
import type { Call, Failure } from "../model/call.js";
import { isFailure, wordsOf } from "../model/call.js";
import type { Cause, Diagnosis, Step } from "../model/diagnosis.js";
import { own, startOf } from "../text/excerpt.js";
import { memoised } from "../text/memo.js";
import { maskAfter, maskSecrets } from "../text/secrets.js";
import { causeOf } from "./causes/cause.js";
import { blameByCode, byExitCode, readExit } from "./rules/exit-code.js";
import { RULES, unexplained } from "./rules/index.js";
import type { Reading, Rule, Seen } from "./rules/rule.js";
import { inStep } from "./rules/rule.js";
import { withFoldedRecords } from "./shell/error-records.js";
import { holder, lastToRun, printer } from "./shell/failed-step.js";
import { isQuoting } from "./shell/programs.js";
import { maskedStep, stepsOf } from "./shell/steps.js";

type Match = Reading & { rule: Rule; nextLine?: string };

const MAX_LINE = 400;
const LINES_NEAR = 3;
/** A sign may match many times in what a viewer printed, and none be trusted. */
const MAX_TRIES = 20;
const LONG_OUTPUT = 500;
/** How a shell or a viewer starts a line of its own, among those that it quotes. */
const OWN_LINE = /^(?:[\w/()]{1,40}:(?:\w+:)*(?: |\d+: )|unknown ).*/gm;

/** What `diagnose` is told beside the call. */
export interface Setting {
  /** The directory that the conversation's last `cd` named. */
  entered?: string | undefined;
  /** Whether to find what a tool's message is about. Only findings need it, and it changes no blame. */
  findsSubject: boolean;
}

/** Undefined for a success that hides nothing. */
export function diagnose(
  call: Call,
  { entered, findsSubject }: Setting = { findsSubject: true },
): Diagnosis | undefined {
  const { result, command } = call;
  const { outcome } = result;
  const hasRun = command && (outcome === "ok" || outcome === "useful" || outcome === "error");
  const inOutput = hasRun ? matchOutput(call, entered) : undefined;
  if (outcome === "ok" && !inOutput && !result.hidden) return undefined;

  const mask = command ? maskAfter([command.line].flat().join(" ")) : maskSecrets;
  const line = inOutput?.line && own(mask(inOutput.line));
  const kind = isFailure(outcome) ? outcome : outcome === "ok" ? "useful" : "error";
  // Of a success's output, only the line that shows its hidden failure is kept.
  const { message, cause } =
    outcome === "ok" && line
      ? { message: line, cause: undefined }
      : command
        ? withCause(kind, mask(wordsOf(result)))
        : readWords(kind, wordsOf(result));
  const match = inOutput ?? matchMessage(call, message, cause, findsSubject);
  const step = match.step ?? (command && lastToRun(stepsOf(command), false));
  return {
    rule: match.rule.id,
    blame: result.blame ?? match.blame ?? match.rule.blame,
    message,
    cause,
    line: line ?? match.line,
    nextLine: match.nextLine && own(mask(match.nextLine)),
    subject: match.subject && own(mask(match.subject)),
    step: step && maskedStep(step),
  };
}

type Words = Pick<Diagnosis, "message" | "cause">;

function withCause(kind: Failure, message: string): Words {
  return { message, cause: causeOf(kind, message) };
}

const remembering = (kind: Failure): ((words: string) => Words) =>
  memoised((words) => withCause(kind, maskSecrets(words)));
const REMEMBERED = { args: remembering("args"), error: remembering("error"), useful: remembering("useful") };

/** A message without a number is likely to come again word for word. Remembering the others costs more than it saves. */
function readWords(kind: Failure, words: string): Words {
  return /\d/.test(words) ? withCause(kind, maskSecrets(words)) : REMEMBERED[kind](words);
}

function matchOutput(call: Call, entered: string | undefined): Match | undefined {
  const { command, result } = call;
  const isHidden = result.outcome === "ok";
  if (!command || (isHidden && !result.message)) return undefined;
  // In a POSIX shell, only a pipe, `;` or `||` can lose an exit code.
  const mayHide = result.lacksExit || command.shell !== "posix" || /[|;\n]|pwsh|powershell/.test(`${command.line}`);
  if (isHidden && !mayHide) return undefined;
  const output = plain(result.message ?? "", command.shell === "powershell" || /pwsh/.test(`${command.line}`));
  const isQuotation = isHidden && output.length > LONG_OUTPUT && stepsOf(command).every(isQuoting);
  const found = findSign(isQuotation ? (output.match(OWN_LINE)?.join("\n") ?? "") : output, call, entered);
  const exit = result.exit ?? (result.outcome === "useful" ? 1 : undefined);
  if (exit === undefined) return found;
  // A few exit codes say whose fault it is, whatever else was printed on the way.
  const blame = blameByCode(exit);
  if (found && (!blame || blame === (found.blame ?? found.rule.blame))) return found;
  return { rule: byExitCode, ...readExit(exit, output, command) };
}

function plain(output: string, isPowerShell: boolean): string {
  const text = output.includes("\x1b") ? stripVTControlCharacters(output) : output;
  return withFoldedRecords(text.includes("\r") ? text.replace(/\r+\n?/g, "\n") : text, isPowerShell);
}

const searches = new WeakMap<RegExp, RegExp>();

function findSign(output: string, call: Call, entered: string | undefined): Match | undefined {
  const isHidden = call.result.outcome === "ok";
  for (const rule of RULES) {
    if (!rule.sign || (isHidden && rule.needsExit)) continue;
    const search = searches.get(rule.sign) ?? new RegExp(rule.sign, `${rule.sign.flags}g`);
    searches.set(rule.sign, search);
    search.lastIndex = 0;
    for (let tries = 0, match = search.exec(output); match && tries < MAX_TRIES; tries++, match = search.exec(output)) {
      const all = call.command ? stepsOf(call.command) : [];
      const steps = call.result.lacksExit ? all.map((step) => ({ ...step, masked: true })) : all;
      const seen = { ...linesAt(output, match.index), subject: match.groups?.subject, steps, isHidden, call, entered };
      const reading = (rule.readLine ?? readLine)(seen);
      if (reading && !(isHidden && isForeseen(rule, reading)))
        return { rule, line: seen.line, nextLine: seen.nextLine, subject: seen.subject, ...reading };
    }
  }
  return undefined;
}

function readLine(seen: Seen): Reading | undefined {
  return inStep(seen.subject === undefined ? printer(seen) : holder(seen, seen.subject));
}

/** `ls x 2>/dev/null || echo none` got its answer, and a check that passes may print any error on its way. */
function isForeseen(rule: Rule, { blame, step }: Reading): boolean {
  const isExcused = ({ guarded, kind }: Step): boolean => guarded || kind === "check";
  return blame === "expected" && rule.blame !== "expected" && step !== undefined && isExcused(step);
}

function linesAt(output: string, at: number): Pick<Seen, "line" | "nextLine" | "near" | "linesAfter"> {
  const start = output.lastIndexOf("\n", at - 1) + 1;
  const [before, after] = [
    output.slice(0, at > 0 ? start : 0).split("\n"),
    output
      .slice(at > 0 ? start : 0)
      .trimEnd()
      .split("\n"),
  ];
  const near = [...before.slice(-LINES_NEAR - 1), ...after.slice(0, LINES_NEAR + 1)];
  return {
    line: startOf(after[0] ?? "", Math.max(MAX_LINE, at - start + MAX_LINE / 2)).trim(),
    nextLine: startOf(after[1] ?? "", MAX_LINE),
    near: near.map((line) => startOf(line, MAX_LINE)).join("\n"),
    linesAfter: after.length - 1,
  };
}

/** Many failures share one cause, and which rules fit it does not change. */
const fitting = new WeakMap<Cause, Rule[]>();

function matchMessage(call: Call, message: string, cause: Cause | undefined, findsSubject: boolean): Match {
  const { outcome } = call.result;
  for (const rule of rulesFor(outcome, cause)) {
    const reading = findsSubject && rule.readCall ? rule.readCall(call, message) : {};
    if (reading) return { rule, ...reading };
  }
  return { rule: unexplained, blame: outcome === "args" ? "mistake" : "unknown" };
}

function rulesFor(outcome: Call["result"]["outcome"], cause: Cause | undefined): Rule[] {
  if (outcome === "denied") return RULES.filter(({ isForDenied }) => isForDenied);
  if (!cause) return [];
  let rules = fitting.get(cause);
  if (!rules) {
    rules = RULES.filter((rule) => rule.fits?.(cause));
    fitting.set(cause, rules);
  }
  return rules;
}
