// A command's output and exit code -> the rule that knows its failure.

import { stripVTControlCharacters } from "node:util";
import type { Call } from "../core/call.js";
import type { Step } from "../core/diagnosis.js";
import { cutAtWord } from "../text/excerpt.js";
import { inStep, type MatchedLine, type Rule, type RuleMatch, type RuleResult } from "./rule.js";
import { blameByCode, byExitCode, readExit } from "./rules/exit-code.js";
import { RULES } from "./rules/index.js";
import { stepThatPrinted, stepWithWord } from "./shell/failed-step.js";
import { withOneLineErrors } from "./shell/powershell-errors.js";
import { printsOthersText } from "./shell/programs.js";
import { stepsOf } from "./shell/steps.js";

const MAX_LINE = 400;
const LINES_NEAR = 3;
/** A sign may match many times in what a viewer printed, and none be trusted. */
const MAX_TRIES = 20;
const LONG_OUTPUT = 500;
/** How a shell or a viewer starts a line of its own, among those that it quotes. */
const SHELL_OR_VIEWER_LINE = /^(?:[\w/()]{1,40}:(?:\w+:)*(?: |\d+: )|unknown ).*/gm;

/** Undefined for a command that worked, and for one that has neither a sign nor an exit code. */
export function matchOutput(call: Call, lastCd: string | undefined): RuleMatch | undefined {
  const { command, result } = call;
  const isHidden = result.outcome === "ok";
  if (!command || (isHidden && !result.message)) return undefined;
  // In a POSIX shell, only a pipe, `;` or `||` can lose an exit code.
  const mayHide = result.lacksExit || command.shell !== "posix" || /[|;\n]|pwsh|powershell/.test(`${command.line}`);
  if (isHidden && !mayHide) return undefined;
  const output = cleanOutput(result.message ?? "", command.shell === "powershell" || /pwsh/.test(`${command.line}`));
  const isQuotation = isHidden && output.length > LONG_OUTPUT && stepsOf(command).every(printsOthersText);
  const found = findOutputPattern(
    isQuotation ? (output.match(SHELL_OR_VIEWER_LINE)?.join("\n") ?? "") : output,
    call,
    lastCd,
  );
  const exit = result.exit ?? (result.outcome === "useful" ? 1 : undefined);
  if (exit === undefined) return found;
  // A few exit codes say whose fault it is, whatever else was printed on the way.
  const blame = blameByCode(exit);
  if (found && (!blame || blame === (found.blame ?? found.rule.blame))) return found;
  return { rule: byExitCode, ...readExit(exit, output, command) };
}

function cleanOutput(output: string, isPowerShell: boolean): string {
  const text = output.includes("\x1b") ? stripVTControlCharacters(output) : output;
  return withOneLineErrors(text.includes("\r") ? text.replace(/\r+\n?/g, "\n") : text, isPowerShell);
}

const searches = new WeakMap<RegExp, RegExp>();

function findOutputPattern(output: string, call: Call, lastCd: string | undefined): RuleMatch | undefined {
  const isHidden = call.result.outcome === "ok";
  for (const rule of RULES) {
    if (!rule.outputPattern || (isHidden && rule.needsExit)) continue;
    const search = searches.get(rule.outputPattern) ?? new RegExp(rule.outputPattern, `${rule.outputPattern.flags}g`);
    searches.set(rule.outputPattern, search);
    search.lastIndex = 0;
    for (let tries = 0, match = search.exec(output); match && tries < MAX_TRIES; tries++, match = search.exec(output)) {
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
      if (result && !(isHidden && isExpectedError(rule, result)))
        return { rule, line: matched.line, nextLine: matched.nextLine, subject: matched.subject, ...result };
    }
  }
  return undefined;
}

function readLine(matched: MatchedLine): RuleResult | undefined {
  return inStep(matched.subject === undefined ? stepThatPrinted(matched) : stepWithWord(matched, matched.subject));
}

/** `ls x 2>/dev/null || echo none` got its answer, and a check that passes may print any error on its way. */
function isExpectedError(rule: Rule, { blame, step }: RuleResult): boolean {
  const isExcused = ({ failureHandled, kind }: Step): boolean => failureHandled || kind === "check";
  return blame === "expected" && rule.blame !== "expected" && step !== undefined && isExcused(step);
}

function linesAt(output: string, at: number): Pick<MatchedLine, "line" | "nextLine" | "near" | "linesAfter"> {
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
  };
}
