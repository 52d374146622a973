// A command's output and exit code -> the rule that knows its failure.

import { stripVTControlCharacters } from "node:util";
import type { Call } from "../core/call.js";
import type { Step } from "../core/diagnosis.js";
import { startOf } from "../text/excerpt.js";
import type { Match, Reading, Rule, Seen } from "./rule.js";
import { inStep } from "./rule.js";
import { blameByCode, byExitCode, readExit } from "./rules/exit-code.js";
import { RULES } from "./rules/index.js";
import { withFoldedRecords } from "./shell/error-records.js";
import { holder, printer } from "./shell/failed-step.js";
import { isQuoting } from "./shell/programs.js";
import { stepsOf } from "./shell/steps.js";

const MAX_LINE = 400;
const LINES_NEAR = 3;
/** A sign may match many times in what a viewer printed, and none be trusted. */
const MAX_TRIES = 20;
const LONG_OUTPUT = 500;
/** How a shell or a viewer starts a line of its own, among those that it quotes. */
const OWN_LINE = /^(?:[\w/()]{1,40}:(?:\w+:)*(?: |\d+: )|unknown ).*/gm;

/** Undefined for a command that worked, and for one that has neither a sign nor an exit code. */
export function matchOutput(call: Call, entered: string | undefined): Match | undefined {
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
  const start = at === 0 ? 0 : output.lastIndexOf("\n", at - 1) + 1;
  const before = output
    .slice(0, start)
    .split("\n")
    .slice(-LINES_NEAR - 1, -1);
  const [line = "", ...after] = output.slice(start).trimEnd().split("\n");
  return {
    line: startOf(line, Math.max(MAX_LINE, at - start + MAX_LINE / 2)).trim(),
    nextLine: startOf(after[0] ?? "", MAX_LINE),
    near: [...before, line, ...after.slice(0, LINES_NEAR)].map((one) => startOf(one, MAX_LINE)).join("\n"),
    linesAfter: after.length,
  };
}
