// Given a failure and the similar action that worked, describes both and says what changed between them.

import type { Call } from "../core/call.js";
import type { Action, FailedCall, Fix, SuccessfulRetry } from "../diagnose/failed-call.js";
import { ruleWithId } from "../diagnose/rules/index.js";
import { targetOf } from "../diagnose/shell/paths.js";
import { printsOthersText } from "../diagnose/shell/programs.js";
import { stepsOf } from "../diagnose/shell/steps.js";
import { shorten } from "../text/excerpt.js";
import { argumentDifferences, changedArguments, type Difference, relevantChanges } from "./argument-diff.js";
import { editDifference, editsBetween, reusableEditOf } from "./command-diff.js";
import { actionOf } from "./describe-failure.js";
import { formatAction, wordInFocus } from "./format-call.js";
import type { RetryMatch } from "./match-retry.js";
import { cutToDifferences } from "./where-they-differ.js";

/** With more differences than this, the later call is new work, and we cannot tell which of them helped. */
const MAX_DIFFERENCES = 3;

/** `between` holds the calls that worked between the failure and its retry. */
export function retryOf(failure: FailedCall, match: RetryMatch, worked: Call, between: Call[]): SuccessfulRetry {
  const { failed, subject } = failure;
  const { action } = match;
  const rule = ruleWithId(failure.ruleId);
  const edits = failed.step && action.step ? editsBetween(failed.step, action.step) : [];
  const changes = failed.tool === action.tool ? relevantChanges(failure, action) : [];
  const isOtherPath = rule.retriedBy === "path" && action.path !== undefined && action.path !== subject;
  const environment = environmentChanges(failed, action);
  const differences = isOtherPath
    ? [difference(`${subject} → ${action.path}`, "used another path")]
    : [
        ...(failed.tool === action.tool || action.step ? [] : [difference(`${failed.tool} → ${action.tool}`)]),
        ...edits.map((edit) => editDifference(edit, failure)),
        ...argumentDifferences(changes, failure),
        ...environment,

        // If the same action simply worked the second time, something that was done in between may be the fix.
      ];
  const done = differences.length === 0 ? stepsBetween(failure, match, worked, between) : [];
  const earlier = done.length > MAX_DIFFERENCES ? [] : done;
  const focus = { keys: changedArguments(changes), word: wordInFocus(failure, action) };
  const aside = differences.length > 0 ? environment.map(({ exact }) => exact).join(", ") : describeStepsBetween(done);
  const [removed, added] = [edits.flatMap((edit) => edit.removed), edits.flatMap((edit) => edit.added)];
  const unquoted = (words: string[]): string[] => words.map((word) => word.replace(/["']/g, ""));
  const keysThatWere = (change: string): string[] =>
    changes.filter((one) => one.change === change).map(({ key }) => key);
  const [before, after] = cutToDifferences(failed, action);
  const [failedText, workedText] = [
    formatAction(before, focus),
    formatAction(after, focus, action.tool !== failed.tool),
  ];
  // A value that was too long to keep cannot be shown, so we can only say that it changed.
  const note =
    aside || (failedText === workedText ? differences.map(({ withoutValues }) => withoutValues).join(", ") : "");
  return {
    action,
    failed: failedText,
    worked: note ? `${workedText}  (${note})` : workedText,
    fixes: earlier.length > 0 ? earlier.flatMap((one) => fixesOf([one])) : fixesOf(differences),
    reusableEdit: differences.length === 1 && edits[0] ? reusableEditOf(edits[0]) : undefined,
    removed: [...unquoted(removed), ...keysThatWere("removed")],
    added: [...unquoted(added), ...keysThatWere("added"), ...environment.map(({ withoutValues }) => withoutValues)],
  };
}

function difference(text: string, withoutValues: string = text): Difference {
  return { exact: text, general: text, withoutValues };
}

/** The differences in where and how the two steps ran. */
function environmentChanges(failed: Action, worked: Action): Difference[] {
  if (!failed.step || !worked.step) return [];
  const { activation, viaShell } = worked.step;
  const changes: Difference[] = [];
  if (worked.directory !== failed.directory) {
    const folder = worked.directory === "." ? "the project's root" : worked.directory;
    changes.push(difference(`in ${folder}`, "in another directory"));
  }
  if (viaShell && viaShell !== failed.step.viaShell)
    changes.push(difference(`through ${viaShell}`, "in another shell"));
  if (activation && activation !== failed.step.activation)
    changes.push(difference(`${activation} first`, "ran another command first"));
  return changes;
}

/**
 * Reports all the differences as one fix. If the error names one of them, we also offer a version without the unrelated
 * changes of value.
 */
function fixesOf(differences: Difference[]): Fix[] {
  if (differences.length === 0 || differences.length > MAX_DIFFERENCES) return [];
  const relevant = differences.filter(({ isNamed, isAddition }) => isNamed || isAddition);
  const choices = relevant.some(({ isNamed }) => isNamed) ? [differences, relevant] : [differences];
  return (["exact", "general"] as const).flatMap((level) =>
    choices
      .filter((parts) => parts.every((part) => part[level]))
      .map((parts) => ({
        text: parts.map((part) => part[level]).join(", "),
        isExact: level === "exact",
        withoutValues: [...new Set(parts.map(({ withoutValues }) => withoutValues))].join(", "),
      })),
  );
}

/** Lists what was done between a failure and an identical retry that could have made the difference. */
function stepsBetween({ failed }: FailedCall, { step }: RetryMatch, worked: Call, between: Call[]): Difference[] {
  if (!failed.step) {
    const prepared = between.filter(
      (call) =>
        !call.command &&
        call.tool !== failed.tool &&
        (failed.path ? targetOf(call) === failed.path : between.length === 1),
    );
    return prepared.map(({ tool }) => difference(`${tool} first`));
  }
  const commands = [...between, worked].flatMap((call) => {
    const steps = call.command ? stepsOf(call.command) : [];
    // The earlier steps of the retry's own command count too, unless they only feed its pipe.
    const end = step && !step.readsPipe ? Math.max(steps.indexOf(step), 0) : 0;
    const before = call === worked ? steps.slice(0, end) : steps;
    return before
      .filter((one) => !printsOthersText(one) && one.program !== "git status")
      .map((one) => formatAction(actionOf(call, one)));
  });
  return commands.map((text) => difference(`${shorten(text, 80)} first`, "ran another command first"));
}

/** If the two actions read the same, we tell them apart by what was done between them. */
function describeStepsBetween(done: Difference[]): string {
  if (done.length > MAX_DIFFERENCES) return `after ${done.length} other steps`;
  return done.at(-1)?.exact ?? "unchanged";
}
