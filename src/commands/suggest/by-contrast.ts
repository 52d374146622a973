import { lastKey } from "../../core/argument-paths.js";
import { groupBy } from "../../core/groups.js";
import { changesBetween } from "../../text/json-diff.js";
import { alphabetical, hasWord } from "../../text/words.js";
import { curedFailures, type Form, hasForm, type Suspect, timesWorked } from "./form.js";
import { FORMS } from "./forms/index.js";
import { isUsuallySent } from "./forms/missing.js";
import { areEnough, MIN_OCCASIONS, occasionsIn, type ToolCalls, type ToolFailure } from "./tool-calls.js";

// Most calls that go wrong pass validation, and fail in the handler with a message of its own. We find the argument
// at fault by comparing those calls with the ones that worked.

/** Each round takes the best suspect for the failures of a cause that are still unexplained. */
const MAX_ROUNDS = 5;

/** What the tests below need to know about a suspect. All are numbers of calls. */
interface Tallies {
  /** The failures of this cause that have the form, and those that do not. */
  covered: number;
  uncovered: number;
  /** The failures of this cause that no earlier suspect explains. */
  open: number;
  /** The calls with the form, whatever their error. */
  failed: number;
  worked: number;
  /** The tool's calls without the form, and how many of them worked. */
  others: number;
  othersWorked: number;
}

/** `unexplained` are the failures that no validator has accounted for. */
export function provedByContrast(tool: ToolCalls, unexplained: ToolFailure[]): Suspect[] {
  const logged = tool.failures.filter(({ args }) => args);
  const ofCause = new Map(groupBy(logged, causeKeyOf).map(({ key, items }) => [key, items]));
  const proved: Suspect[] = [];
  for (const { key, items } of groupBy(
    unexplained.filter(({ args }) => args),
    causeKeyOf,
  )) {
    let open: ToolFailure[] = items;
    for (let round = 0; round < MAX_ROUNDS && areEnough(open); round++) {
      const isProved = (suspect: Suspect): boolean => {
        const tallies = talliesOf(suspect, tool, { logged, ofCause: ofCause.get(key) ?? [], open });
        return (
          tallies !== undefined && (standsOut(suspect, tallies, tool) || isProvedByRetries(suspect, tallies, tool))
        );
      };
      const best = suspectsIn(open, tool).sort(likeliestFirst).find(isProved);
      if (!best) break;
      proved.push(best);
      const explained = new Set(best.failures);
      open = open.filter((failure) => !explained.has(failure));
    }
  }
  return proved;
}

export function causeKeyOf({ diagnosis }: ToolFailure): string {
  return diagnosis.cause?.key ?? "";
}

/** Lists every form of every argument that enough of these failures share. */
function suspectsIn(failures: ToolFailure[], tool: ToolCalls): Suspect[] {
  const sent = groupBy(
    failures.flatMap(({ args }) => [...(args?.values.keys() ?? [])]),
    String,
  );
  const paths = new Set([
    ...sent.filter(({ items }) => items.length >= MIN_OCCASIONS).map(({ key }) => key),
    ...[...tool.worked.paths()].filter((path) => isUsuallySent(path, tool)),
  ]);
  return [...paths]
    .flatMap((path) => FORMS.flatMap((form) => suspectsAt(form, path, failures, tool)))
    .filter((suspect) => areEnough(suspect.failures) && (suspect.form.mayBeBlamed?.(suspect, tool) ?? true));
}

function suspectsAt(form: Form, path: string, failures: ToolFailure[], tool: ToolCalls): Suspect[] {
  const groups = groupBy(failures, (failure) => {
    const { args, next, nextCause } = failure;
    // If the next retry kept the form and this error went away, the error was about something else.
    const cleared = next && nextCause !== causeKeyOf(failure) ? form.detailsIn(next, path, tool) : [];
    return args && form.detailsIn(args, path, tool).filter((detail) => !cleared.includes(detail));
  });
  const single = groups.map(({ key, items }): Suspect => ({ form, path, details: [key], failures: items }));
  // Several wrong words may each be too rare to stand alone. They count together if none ever works, and each either
  // comes again or is pointed at by the error.
  const joined = single.filter(
    (one) => (occasionsIn(one.failures) >= 2 || isHintedAt(one, tool)) && timesWorked(one, tool) === 0,
  );
  if (joined.length < 2) return single;
  return [
    ...single,
    {
      form,
      path,
      details: joined.flatMap(({ details }) => details),
      failures: [...new Set(joined.flatMap((one) => one.failures))],
    },
  ];
}

function likeliestFirst(a: Suspect, b: Suspect): number {
  return (
    b.failures.length - a.failures.length ||
    Number(isNamedByError(b)) - Number(isNamedByError(a)) ||
    FORMS.indexOf(a.form) - FORMS.indexOf(b.form) ||
    a.path.split(".").length - b.path.split(".").length ||
    alphabetical(a.path, b.path)
  );
}

/** Returns undefined if we cannot tell how often the form worked. */
function talliesOf(
  suspect: Suspect,
  tool: ToolCalls,
  failures: Record<"logged" | "ofCause" | "open", ToolFailure[]>,
): Tallies | undefined {
  const withForm = (some: ToolFailure[]): number =>
    some.filter(({ args }) => args && hasForm(args, suspect, tool)).length;
  const worked = timesWorked(suspect, tool);
  if (worked === undefined) return undefined;
  const failed = withForm(failures.logged);
  const othersWorked = tool.worked.calls - worked;
  return {
    covered: suspect.failures.length,
    uncovered: failures.ofCause.length - withForm(failures.ofCause),
    open: failures.open.length,
    failed,
    // A success whose arguments are not in the log may have had the form too.
    worked: worked + tool.worked.unlogged,
    others: othersWorked + failures.logged.length - failed,
    othersWorked,
  };
}

/**
 * Calls with the form mostly fail, and other calls seldom fail in this way. That could be chance, so the error or the
 * retries must point at it too.
 */
function standsOut(
  suspect: Suspect,
  { covered, uncovered, open, failed, worked, others, othersWorked }: Tallies,
  tool: ToolCalls,
): boolean {
  const mostlyFails = 4 * failed >= 3 * (failed + worked);
  if (!mostlyFails || 4 * uncovered > others || othersWorked <= 0) return false;
  if (!suspect.form.needsRetries && (isNamedByError(suspect) || isHintedAt(suspect, tool))) return true;
  return 2 * covered >= open && occasionsIn(curedFailures(suspect, tool)) >= MIN_OCCASIONS;
}

/**
 * A form may work most of the time, and still fail under one setting. Then the proof is retries that changed nothing
 * else.
 */
function isProvedByRetries(
  suspect: Suspect,
  { covered, uncovered, open, failed, worked, others }: Tallies,
  tool: ToolCalls,
): boolean {
  const failureRate = covered / (failed + worked);
  const othersRate = uncovered / Math.max(others, 1);
  if (!suspect.form.provedByRetriesAlone || 4 * covered < 3 * open || failureRate < 0.1 || failureRate < 5 * othersRate)
    return false;
  return (
    occasionsIn(curedFailures(suspect, tool).filter((failure) => retryChangedOnly(suspect.path, failure))) >=
    MIN_OCCASIONS
  );
}

export function retryChangedOnly(path: string, { args, chain }: ToolFailure): boolean {
  const isInside = (inner: string, outer: string): boolean =>
    inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);
  return changesBetween(args?.whole, chain.worked?.whole).every(
    ({ key }) => isInside(key, path) || isInside(path, key),
  );
}

function isHintedAt(suspect: Suspect, tool: ToolCalls): boolean {
  return suspect.failures.every(({ diagnosis }) => suspect.form.isHintedAt?.(suspect, diagnosis.message, tool));
}

/** A message that repeats all of a call's keys points at none of them. */
function isNamedByError({ path, failures }: Suspect): boolean {
  const naming = failures.filter(({ args, diagnosis: { message } }) => {
    if (!hasWord(message, lastKey(path))) return false;
    const keys = Object.keys(args?.whole ?? {});
    return keys.length < 3 || !keys.every((key) => hasWord(message, key));
  });
  return 2 * naming.length > failures.length;
}
