// Decides whether a later call is another try at what failed. A call that asks for something else, such as another run
// or URL, is not.

import type { Call } from "../core/call.js";
import type { Step } from "../core/diagnosis.js";
import { pathsIn } from "../diagnose/advice/what-worked.js";
import type { Action, FailedCall } from "../diagnose/failed-call.js";
import { ruleWithId } from "../diagnose/rules/index.js";
import { areSimilarPaths, resolveInProject, targetOf } from "../diagnose/shell/paths.js";
import { operandsOf, programBaseName } from "../diagnose/shell/programs.js";
import { isOperator, mainStep, stepsOf, wholeLine } from "../diagnose/shell/steps.js";
import { differByTypo } from "../text/nearest.js";
import { relevantChanges } from "./argument-diff.js";
import { actionOf } from "./describe-failure.js";

const MAX_WORDS = 60;
/** If one of these arguments gets a different value, the call asks for a different thing. */
const IDENTIFYING_KEY = /(?:^|[._])(?:url|uri|query|pattern|id)$|[a-z]Id$/;

/** A later action that is similar to the failed one. For a command, `step` is its step in the later call. */
export interface RetryMatch {
  action: Action;
  step?: Step | undefined;
}

/** `isRetry` is what the retry rule said about the later call. */
export function matchRetry(failure: FailedCall, later: Call, isRetry: boolean): RetryMatch | undefined {
  const { failed, subject } = failure;
  const rule = ruleWithId(failure.ruleId);
  const near = rule.retriedBy === "path" && subject ? withNearPath(subject, later) : undefined;
  if (near) return near;
  if (failed.step) return later.command && mostSimilarStep(failure, failed.step, later);
  if (rule.retriedBy === "name" && subject === failed.tool)
    return areSimilarToolNames(failed.tool, later.tool) ? { action: actionOf(later, undefined) } : undefined;
  if (later.tool !== failed.tool) return undefined;
  const action = actionOf(later, undefined);
  return isSimilarCall(failure, action, isRetry) ? { action } : undefined;
}

function isSimilarCall(failure: FailedCall, later: Action, isRetry: boolean): boolean {
  const { failed, ruleId } = failure;
  // After rejected arguments, any call that passes validation would look like the fix, so we trust only the retry
  // rule.
  if (ruleId === "rejected-arguments") return isRetry;
  if (failed.path !== undefined && later.path !== undefined) return failed.path === later.path;
  const changes = relevantChanges(failure, later);
  const isAnother = ({ key, was, now }: (typeof changes)[number]): boolean =>
    IDENTIFYING_KEY.test(key) && was !== undefined && now !== undefined && !`${now}`.includes(`${was}`);
  const keys = Object.keys(Object(failed.args));
  return !changes.some(isAnother) && (isRetry || (keys.length > 0 && 2 * changes.length <= keys.length));
}

/** After a missing path, the retry may come from any tool that uses the path that was meant. */
function withNearPath(missing: string, later: Call): RetryMatch | undefined {
  if (!later.command) {
    const path = targetOf(later);
    return path && areSimilarPaths(missing, path) ? { action: actionOf(later, undefined) } : undefined;
  }
  for (const step of stepsOf(later.command)) {
    const path = pathsIn(step)
      .map((one) => resolveInProject(one, later, step.directory))
      .find((one) => areSimilarPaths(missing, one));
    if (path) return { action: { ...actionOf(later, step), path }, step };
  }
  return undefined;
}

function mostSimilarStep(failure: FailedCall, failed: Step, later: Call): RetryMatch | undefined {
  const steps = later.command ? stepsOf(later.command) : [];
  const main = mainStep(steps);
  const isWhole = failure.isWholeLine;
  let candidates = steps.filter((step) => mayBeSimilar(failed, step));
  if (isWhole) candidates = main && later.command ? [wholeLine(later.command, main)] : [];
  const [best] = candidates
    .map((step) => ({ action: actionOf(later, step), step: isWhole ? main : step }))
    .map((match) => ({ match, share: match.action.step ? similarity(failure, failed, match.action.step) : 0 }))
    .sort((a, b) => b.share - a.share);
  return best && best.share >= (isWhole ? 1 / 3 : 1 / 2) ? best.match : undefined;
}

/**
 * A quick test that saves us from masking most steps: the two must share their program, or a word that is not a flag.
 */
function mayBeSimilar(failed: Step, { base, words }: Step): boolean {
  return (
    base === failed.base ||
    differByTypo(base, failed.base) ||
    words.some((word) => !word.startsWith("-") && failed.words.includes(word))
  );
}

/** The share of the failed step's words that the later step also has. */
function similarity({ isWholeLine, subject }: FailedCall, failed: Step, later: Step): number {
  const [before, after] = [failed, later].map(({ words, start }) => [
    programBaseName(words[start]),
    ...words.slice(start + 1, MAX_WORDS).filter((word) => !isOperator(word)),
  ]) as [string[], string[]];
  // A different subcommand does a different job, unless the error said that the first one does not exist.
  const isOtherJob =
    failed.base === later.base && failed.program !== later.program && !failed.program.endsWith(` ${subject}`);
  if (!isWholeLine && (isOtherJob || asksForAnother(failed, later))) return 0;
  const shared = before.filter((word) => after.some((other) => isSameWord(word, other)));
  // Commands that share only the program and one-letter flags, such as `ls -l a` and `ls -l b`, are not retries of each
  // other.
  const isTrivial = shared.length < before.length && shared.every((word) => /^-\w$/.test(word) || word === before[0]);
  return isTrivial ? 0 : shared.length / Math.max(before.length, after.length / 2);
}

function isSameWord(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((word) => word.replace(/[\\/]/g, ""));
  const isTypo = !/^\d+$/.test(one) && differByTypo(one, other);
  return one === other || isTypo || (/[./]/.test(a) && (areSimilarPaths(a, b) || shareAnEnd(a, b)));
}

/** Whether two ranges of revisions share an end, as `main..HEAD` and `master..HEAD` do. */
function shareAnEnd(a: string, b: string): boolean {
  const [ends = [], others = []] = [a, b].map((word) => word.split(/\b\.{2,3}\b/));
  return ends.length === 2 && ends.some((end, index) => end === others[index]);
}

/** Matches something that identifies what is asked for: a number, a commit hash or a URL. */
const IDENTIFIER = /\b\d{2,}\b(?![,.]\d)|\b[\da-f]{7,40}\b|\w+:\/\/[^\s?]+/g;

/** Whether the later step is about a different thing, because it has a different id or none of the same operands. */
function asksForAnother(failed: Step, later: Step): boolean {
  const [before, after] = [operandsOf(failed), operandsOf(later)];
  const hasExtra = (ones: string[], others: string[]): boolean => ones.some((one) => !others.includes(one));
  const oldIds = before.join(" ").match(IDENTIFIER) ?? [];
  const newIds = after.join(" ").match(IDENTIFIER) ?? [];
  if (hasExtra(oldIds, newIds) && hasExtra(newIds, oldIds) && failed.kind !== "check") return true;
  const compared = failed.kind === "search" ? before.slice(0, 1) : before;
  return (
    compared.length > 0 &&
    after.length > 0 &&
    failed.kind !== "inline" &&
    !compared.some((word) => later.words.some((other) => isSameWord(word, other)))
  );
}

function areSimilarToolNames(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((name) => name.toLowerCase().replace(/[^a-z\d]/g, ""));
  return a !== b && (one.includes(other) || other.includes(one) || differByTypo(one, other));
}
