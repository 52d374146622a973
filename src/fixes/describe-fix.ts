// A failure and the like action that worked -> how both are shown, and the fix: all that differs between them.

import type { Call } from "../core/call.js";
import { targetOf } from "../diagnose/shell/paths.js";
import { printsOthersText } from "../diagnose/shell/programs.js";
import { stepsOf } from "../diagnose/shell/steps.js";
import { shorten } from "../text/excerpt.js";
import { argumentDifferences, changedArguments, relevantChanges } from "./argument-diff.js";
import { editDifference, editsBetween, reusableEditOf } from "./command-diff.js";
import { type Action, actionOf, type FailedCall, type Fix, type SuccessfulRetry } from "./describe-failure.js";
import { formatAction, wordInFocus } from "./format-call.js";
import type { RetryMatch } from "./match-retry.js";

/** With more, the later call is new work, and which of them helped cannot be told. */
const MAX_DIFFERENCES = 3;

/** One thing that a retry changed, in words that are more and less exact. */
export interface Difference {
  exact: string | undefined;
  /** Without the values that differ from one task to the next. Undefined if nothing would be left. */
  general: string | undefined;
  withoutValues: string;
  /** The error names it. */
  isNamed?: boolean;
  isAddition?: boolean;
}

/** `between` holds the calls that worked since the failure. */
export function retryOf(failure: FailedCall, match: RetryMatch, worked: Call, between: Call[]): SuccessfulRetry {
  const [{ failed, subject, rule }, { action }] = [failure, match];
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
      ];
  const done = differences.length === 0 ? stepsBetween(failure, match, worked, between) : [];
  const earlier = done.length > MAX_DIFFERENCES ? [] : done;
  const focus = { keys: changedArguments(changes), word: wordInFocus(failure, action) };
  const aside = differences.length > 0 ? environment.map(({ exact }) => exact).join(", ") : describeStepsBetween(done);
  const [removed, added] = [edits.flatMap((edit) => edit.removed), edits.flatMap((edit) => edit.added)];
  const unquoted = (words: string[]): string[] => words.map((word) => word.replace(/["']/g, ""));
  const keysThatWere = (change: string): string[] =>
    changes.filter((one) => one.change === change).map(({ key }) => key);
  return {
    action,
    failed: formatAction(failed, focus),
    worked: formatAction(action, focus, action.tool !== failed.tool) + (aside && `  (${aside})`),
    fixes: earlier.length > 0 ? earlier.flatMap((one) => fixesOf([one])) : fixesOf(differences),
    reusableEdit: differences.length === 1 && edits[0] ? reusableEditOf(edits[0]) : undefined,
    removed: [...unquoted(removed), ...keysThatWere("removed")],
    added: [...unquoted(added), ...keysThatWere("added"), ...environment.map(({ withoutValues }) => withoutValues)],
  };
}

function difference(text: string, withoutValues: string = text): Difference {
  return { exact: text, general: text, withoutValues };
}

/** The directory and the environment that a step ran in, where they differ. */
function environmentChanges(failed: Action, worked: Action): Difference[] {
  if (!failed.step || !worked.step) return [];
  const { activation, viaShell } = worked.step;
  return [
    ...(worked.directory === failed.directory
      ? []
      : [
          difference(
            `in ${worked.directory === "." ? "the project's root" : worked.directory}`,
            "in another directory",
          ),
        ]),
    ...(viaShell && viaShell !== failed.step.viaShell ? [difference(`through ${viaShell}`, "in another shell")] : []),
    ...(activation && activation !== failed.step.activation
      ? [difference(`${activation} first`, "ran another command first")]
      : []),
  ];
}

/** A fix is whole. Only beside what the error names is a change of some other value taken for incidental. */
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

/** Where the same action failed and then worked: what was done between that may have made the difference. */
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
    // What feeds a pipe was not done first.
    const end = step && !step.readsPipe ? Math.max(steps.indexOf(step), 0) : 0;
    const before = call === worked ? steps.slice(0, end) : steps;
    return before
      .filter((one) => !printsOthersText(one) && one.program !== "git status")
      .map((one) => formatAction(actionOf(call, one)));
  });
  return commands.map((text) => difference(`${shorten(text, 80)} first`, "ran another command first"));
}

/** Two actions that read the same are told apart by what was done between them. */
function describeStepsBetween(done: Difference[]): string {
  if (done.length > MAX_DIFFERENCES) return `after ${done.length} other steps`;
  return done.at(-1)?.exact ?? "unchanged";
}
