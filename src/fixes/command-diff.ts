// Describes how the words of a retried command differ from those of the one that failed.
import type { Step } from "../core/diagnosis.js";
import type { FailedCall } from "../diagnose/failed-call.js";
import { hasWord } from "../text/words.js";
import type { Difference } from "./argument-diff.js";

const MAX_WORDS = 80;
const MAX_EDIT = 100;
const WITHOUT_VALUES = "edited the command";

/** Some words that were taken out of a step, and the words that were put in their place. */
export interface CommandEdit {
  removed: string[];
  added: string[];
  /** The words just before and just after the edit. */
  previous: string | undefined;
  next: string | undefined;
}

/** Finds each stretch of words that differs. A stretch ends at the next word that both steps have. */
export function editsBetween(failed: Step, worked: Step): CommandEdit[] {
  const [before, after] = withoutSharedEnd(failed.typed.slice(0, MAX_WORDS), worked.typed.slice(0, MAX_WORDS));
  const edits: CommandEdit[] = [];
  let [from, to] = [0, 0];
  while (from < before.length || to < after.length) {
    const common = before.findIndex((word, index) => index >= from && after.includes(word, to));
    const [until, upTo] =
      common < 0 ? [before.length, after.length] : [common, after.indexOf(before[common] ?? "", to)];
    if (until > from || upTo > to)
      edits.push({
        removed: before.slice(from, until),
        added: after.slice(to, upTo),
        previous: before[from - 1],
        next: failed.typed[until],
      });
    [from, to] = [until + 1, upTo + 1];
  }
  return edits;
}

/**
 * Drops the words that both steps end with. That makes `jq .a` → `mise x jq -- jq .a` one edit, although the wrapper
 * names `jq` too.
 */
function withoutSharedEnd(before: string[], after: string[]): [string[], string[]] {
  let shared = 0;
  while (shared < before.length && before.at(-1 - shared) === after.at(-1 - shared)) shared++;
  return [before.slice(0, before.length - shared), after.slice(0, after.length - shared)];
}

export function editDifference(edit: CommandEdit, { subject, text }: FailedCall): Difference {
  const { removed, added, previous, next } = edit;
  const isNamed =
    subject === undefined
      ? removed.some((word) => word.length > 1 && hasWord(text, word))
      : removed.some((word) => word.includes(subject)) || (previous === undefined && next === subject);
  const exact = exactText(edit);
  return {
    exact: exact.length <= MAX_EDIT ? exact : undefined,
    general: generalText(edit),
    withoutValues: WITHOUT_VALUES,
    isNamed,
    isAddition: removed.length === 0 && added.some((word) => word.startsWith("-")),
  };
}

function exactText({ removed, added, previous, next }: CommandEdit): string {
  const [was, now] = [removed.join(" "), added.join(" ")];
  if (was && now) return `${was} → ${now}`;
  // An edit at the very start adds or removes a wrapper, which we show together with its program.
  if (previous === undefined) return was ? `${was} ${next} → ${next}` : `${next} → ${now} ${next}`;
  return was ? `dropped ${was}` : `added ${now}`;
}

/** Describes the edit without the values that differ from one task to the next. */
function generalText({ removed, added, previous }: CommandEdit): string | undefined {
  const bare = (words: string[]): string => words.join(" ").replace(/["'\\]/g, "");
  const flags = (words: string[]): string => words.flatMap((word) => /^-[^=]*/.exec(word)?.[0] ?? []).join(" ");
  if (removed.length > 0 && bare(removed) === bare(added)) return "quoted it";
  if (previous === undefined && added.length === 0) return `dropped ${removed.join(" ")}`;
  if (previous === undefined && removed.length === 0) return `ran it after ${added.join(" ")}`;
  const [dropped, given] = [flags(removed), flags(added)];
  if (dropped && given) return dropped === given ? `another value for ${given}` : `${dropped} → ${given}`;
  if (dropped || given) return dropped ? `dropped ${dropped}` : `added ${given}`;
  if (added.length === 0) return "dropped an operand";
  return previous?.startsWith("-") && removed.length > 0 ? `another value for ${previous}` : undefined;
}

/**
 * Describes the edit if it changes only what runs the program, or only flags. Such an edit could fix other commands
 * too.
 */
export function reusableEditOf({ removed, added, previous }: CommandEdit): string | undefined {
  const isGeneral = previous === undefined || [...removed, ...added].every((word) => /^(?:-|''$|""$)/.test(word));
  return isGeneral ? `${removed.join(" ")} → ${added.join(" ")}` : undefined;
}
