// Diagnoses a shell command from its output and its exit code.

import { stripVTControlCharacters } from "node:util";
import type { Call } from "../core/call.js";
import type { Step } from "../core/diagnosis.js";
import { cutAtWord } from "../text/excerpt.js";
import { withWhatItIntroduces } from "./causes/error-line.js";
import { inStep, type MatchedLine, type Rule, type RuleMatch, type RuleResult } from "./rule.js";
import { blameByCode, byExitCode, readExit } from "./rules/exit-code.js";
import { RULES } from "./rules/index.js";
import { stepThatPrinted, stepWithWord } from "./shell/failed-step.js";
import { withOneLineErrors } from "./shell/powershell-errors.js";
import { printsOthersText } from "./shell/programs.js";
import { stepsOf } from "./shell/steps.js";

const MAX_LINE = 400;
const LINES_NEAR = 3;
/**
 * A rule's pattern may match many times in a file that `cat` printed, without any match being real. We give up after
 * this many.
 */
const MAX_TRIES = 20;
const LONG_OUTPUT = 500;
/**
 * Matches a line that a shell or a viewer wrote itself, such as `cat: a.txt: No such file`, among the lines that it
 * only quotes.
 */
const SHELL_OR_VIEWER_LINE = /^(?:[\w/()]{1,40}:(?:\w+:)*(?: |\d+: )|unknown ).*/gm;

/** Returns undefined if the command worked, or if no rule matches and there is no exit code to go by. */
export function matchOutput(call: Call, lastCd: string | undefined): RuleMatch | undefined {
  const { command, result } = call;
  const isHidden = result.outcome === "ok";
  if (!command || (isHidden && !result.message)) return undefined;
  // In a POSIX shell, an exit code can be lost only through a pipe, `;`, `||` or a new line.
  const mayHide = result.lacksExit || command.shell !== "posix" || /[|;\n]|pwsh|powershell/.test(`${command.line}`);
  if (isHidden && !mayHide) return undefined;
  const output = cleanOutput(result.message ?? "", command.shell === "powershell" || /pwsh/.test(`${command.line}`));
  // If the command only showed files, most of its output is other people's text, and may quote any error.
  const isQuotation = isHidden && output.length > LONG_OUTPUT && stepsOf(command).every(printsOthersText);
  const searched = isQuotation ? (output.match(SHELL_OR_VIEWER_LINE)?.join("\n") ?? "") : output;
  const found = findOutputPattern(searched, call, lastCd);

  const exit = result.exit ?? (result.outcome === "useful" ? 1 : undefined);
  if (exit === undefined) return found;
  // A few exit codes, such as that of a timeout, settle the blame whatever else was printed.
  const blame = blameByCode(exit);
  if (found && (!blame || blame === (found.blame ?? found.rule.blame))) return found;
  return { rule: byExitCode, ...readExit(exit, output, command) };
}

function cleanOutput(output: string, isPowerShell: boolean): string {
  const text = output.includes("\x1b") ? stripVTControlCharacters(output) : output;
  return withOneLineErrors(text.includes("\r") ? text.replace(/\r+\n?/g, "\n") : text, isPowerShell);
}

/** Tries each rule on each line that its pattern matches, until a rule accepts one. */
function findOutputPattern(output: string, call: Call, lastCd: string | undefined): RuleMatch | undefined {
  const isHidden = call.result.outcome === "ok";
  for (const rule of RULES) {
    if (!rule.outputPattern || (isHidden && rule.needsExit)) continue;
    for (const match of firstMatches(rule.outputPattern, output)) {
      const all = call.command ? stepsOf(call.command) : [];
      const steps = call.result.lacksExit ? all.map((step) => ({ ...step, exitCodeLost: true })) : all;
      const matched = {
        ...linesAt(output, match.index),
        subject: match.groups?.subject,
        steps,
        isHidden,
        call,
        lastCd,
      };
      const result = (rule.readLine ?? readLine)(matched);
      if (!result || (isHidden && isExpectedError(rule, result))) continue;
      const line = withWhatItIntroduces(matched.line, matched.following);
      return { rule, line, nextLine: matched.nextLine, subject: matched.subject, ...result };
    }
  }
  return undefined;
}

const globalPatterns = new WeakMap<RegExp, RegExp>();

function* firstMatches(pattern: RegExp, output: string): Iterable<RegExpExecArray> {
  const search = globalPatterns.get(pattern) ?? new RegExp(pattern, `${pattern.flags}g`);
  globalPatterns.set(pattern, search);
  search.lastIndex = 0;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const match = search.exec(output);
    if (!match) return;
    yield match;
  }
}

function readLine(matched: MatchedLine): RuleResult | undefined {
  return inStep(matched.subject === undefined ? stepThatPrinted(matched) : stepWithWord(matched, matched.subject));
}

/**
 * Some errors in a successful command are no failure. `ls x 2>/dev/null || echo none` got its answer, and a test that
 * passes may print any error on the way.
 */
function isExpectedError(rule: Rule, { blame, step }: RuleResult): boolean {
  const isExcused = ({ failureHandled, kind }: Step): boolean => failureHandled || kind === "check";
  return blame === "expected" && rule.blame !== "expected" && step !== undefined && isExcused(step);
}

function linesAt(
  output: string,
  at: number,
): Pick<MatchedLine, "line" | "nextLine" | "near" | "linesAfter"> & { following: string } {
  const start = at === 0 ? 0 : output.lastIndexOf("\n", at - 1) + 1;
  const before = output
    .slice(0, start)
    .split("\n")
    .slice(-LINES_NEAR - 1, -1);
  const [line = "", ...after] = output.slice(start).trimEnd().split("\n");
  return {
    line: cutAtWord(line, Math.max(MAX_LINE, at - start + MAX_LINE / 2)).trim(),
    nextLine: cutAtWord(after[0] ?? "", MAX_LINE),
    near: [...before, line, ...after.slice(0, LINES_NEAR)].map((one) => cutAtWord(one, MAX_LINE)).join("\n"),
    linesAfter: after.length,
    following: cutAtWord(after.find((one) => one.trim()) ?? "", MAX_LINE),
  };
}
