// Fixes that edit a command.
import { areAlike } from "../../text/nearest.js";
import { areNear, relative } from "../paths.js";
import type { Step } from "../shell/steps.js";
import type { Topic } from "../topic.js";
import type { Fix, Recovery } from "./fix.js";
import { isRisky, names, whenItFails } from "./fix.js";

const MAX_WORDS = 60;
const MAX_EDIT = 80;

/** Words that were taken out of a command, and those put in their place. */
interface Edit {
  removed: string[];
  added: string[];
  /** How many words came before it, and the one after it. */
  at: number;
  next: string | undefined;
}

/** The step of a later command that is most like the one that failed, if it shares half of its words. */
export function likeStep(failed: string[], later: Step[]): Step | undefined {
  const bare = (word: string): string => word.replace(/["']/g, "");
  const likeness = ({ typed }: Step): number => {
    const shared = failed.filter((word) => typed.some((other) => bare(other) === bare(word) || areAlike(word, other)));
    // Sharing only its name makes a command no attempt at the same thing.
    const isTrivial = failed.length > 1 && shared.every((word) => /^-\w$/.test(word) || word === failed[0]);
    return isTrivial ? 0 : shared.length / Math.max(failed.length, typed.length / 2);
  };
  const [best] = later.map((step) => ({ step, likeness: likeness(step) })).sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness >= 0.5 ? best.step : undefined;
}

/** Each stretch that differs, found by taking the next word that both still have. */
function editsBetween(before: string[], after: string[]): Edit[] {
  const edits: Edit[] = [];
  let [from, to] = [0, 0];
  while (from < before.length || to < after.length) {
    const common = before.findIndex((word, index) => index >= from && after.includes(word, to));
    const [until, upTo] =
      common < 0 ? [before.length, after.length] : [common, after.indexOf(before[common] ?? "", to)];
    if (until > from || upTo > to)
      edits.push({ removed: before.slice(from, until), added: after.slice(to, upTo), at: from, next: before[until] });
    [from, to] = [until + 1, upTo + 1];
  }
  return edits;
}

/** An edit counts if it is the whole difference between the commands, or touches what the error names. */
export function commandFixes({ failed, worked, topic }: Recovery, step: Step, isOnlyChange: boolean): Fix[] {
  const { typed = [], program = "", word } = failed.result.shell ?? {};
  const before = typed.slice(0, MAX_WORDS).map((one) => relative(one, failed));
  const edits = editsBetween(
    before,
    step.typed.slice(0, MAX_WORDS).map((one) => relative(one, worked)),
  );
  const wrong = topic.subject ?? word;
  const isNamed = ({ removed, added, at, next }: Edit): boolean =>
    wrong === undefined
      ? [...removed, ...added].some((one) => one.length > 1 && names(topic.text, one))
      : removed.some((one) => one.includes(wrong)) || (at === 0 && next === wrong);
  return edits
    .filter((edit) => (edits.length === 1 && isOnlyChange) || isNamed(edit))
    .filter(
      ({ removed, added }) =>
        topic.kind !== "path" ||
        added.length === 0 ||
        removed.length === 0 ||
        added.some((one) => areNear(one, removed[0] ?? "")),
    )
    .flatMap((edit) => fixOf(edit, program, topic) ?? []);
}

function fixOf({ removed, added, at, next }: Edit, program: string, topic: Topic): Fix | undefined {
  const [was, now] = [removed.join(" "), added.join(" ")];
  const bare = "edited the command";
  if (was.replace(/["'\\]/g, "") === now.replace(/["'\\]/g, "")) return { text: "quoted it", bare };
  // Leaving out a path that is missing is giving up on it.
  if (was.length + now.length > MAX_EDIT || (topic.kind === "path" && !now)) return undefined;
  if (topic.kind === "path" && was) return pathFix(was, now);
  // Where the error names no word, the edit is known to help only with that error.
  const fix = (text: string, always: string, action: string): Fix => {
    const advice = topic.subject ? () => always : whenItFails(topic, action, program);
    return { text, bare, advice: isRisky(now, was) ? undefined : advice };
  };
  if (was && now)
    return fix(
      `${was} → ${now}`,
      at === 0 ? `Run ${now}, not ${was}.` : `With ${program}, use ${now}, not ${was}.`,
      `use ${now}, not ${was}`,
    );
  if (at === 0 && was) {
    return fix(
      `${was} ${next} → ${next}`,
      `Run ${topic.kind === "program" ? "commands" : next} directly, without ${was}.`,
      `run ${next} without ${was}`,
    );
  }
  if (at === 0) return fix(`${next} → ${now} ${next}`, `Put ${now} before ${program}.`, `put ${now} before it`);
  return was
    ? fix(`dropped ${was}`, `Do not pass ${was} to ${program}.`, `leave out ${was}`)
    : fix(`added ${now}`, `Pass ${now} to ${program}.`, `pass ${now}`);
}

export function pathFix(was: string, now: string): Fix {
  return { text: `${was} → ${now}`, bare: "used another path", advice: () => `Use ${now}, not ${was}.` };
}
