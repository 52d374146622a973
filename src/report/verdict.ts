// Decides what a tool's failures add up to: a fault in its schema, one dominant cause, or many small ones.

import type { ArgumentProblem } from "../core/diagnosis.js";
import { wilson } from "../core/stats.js";
import { PROBLEM_NAMES } from "../diagnose/causes/issues.js";
import { unknownNameIn } from "../diagnose/rules/unknown-tool.js";
import { alphabetical, formatCount, listSome } from "../text/words.js";
import type { RowTally } from "./tally.js";
import type { ReportedCause, ToolRow, Verdict } from "./types.js";

const LEADS: Record<Verdict, string | null> = {
  schema: "fix the schema or the description",
  "one-cause": "fix the interface if callers can avoid it, else the environment",
  scattered: "no single fix: see the top causes before suspecting the model",
  unclear: null,
};

const INVENTED = "the model invented this tool: add it, or say which one to use";

const MIN_DOMINANT = 5;
const MIN_SCATTERED = 10;

/** Failures that have something in common. */
interface CauseShare {
  pattern: string;
  count: number;
  /** The fields at fault, where they are known. */
  fields: string[];
}

/** A share dominates if it is at least half of the failures, and large enough that it is surely more than a third. */
function dominates({ count }: CauseShare, failures: number): boolean {
  return (
    count >= MIN_DOMINANT && 2 * count >= failures && wilson({ successes: count, firstTries: failures })[0] > 1 / 3
  );
}

/** `causes` are the row's causes, with the largest first. */
export function verdictOf(row: RowTally, causes: ReportedCause[]): Pick<ToolRow, "verdict" | "finding" | "lead"> {
  const failures = row.firstTries - row.successes;
  if (failures === 0) return { verdict: null, finding: null, lead: null };
  const notUseful = failures - row.failures.useful;
  const conclude = (verdict: Verdict, share: CauseShare | undefined, of: number): ReturnType<typeof verdictOf> => ({
    verdict,
    finding: share ? { pattern: share.pattern, count: share.count, of } : null,
    lead: leadOf(row, verdict, share?.fields ?? []),
  });

  // Rejected arguments may have a message in common, or a field, or a kind of problem.

  const rejected = causes.filter((cause) => cause.kind === "args");
  const argumentShares = [...rejected.map(ofCause), ...byField(rejected), ...byProblem(row, rejected)];
  const schema = argumentShares.find((share) => dominates(share, notUseful));
  if (schema) return conclude("schema", schema, notUseful);

  const other = causes.filter((cause) => cause.kind !== "args").map(ofCause);
  if (other[0] && dominates(other[0], failures)) return conclude("one-cause", other[0], failures);

  const shares = [...argumentShares, ...causes.filter((cause) => cause.kind === "error").map(ofCause)];
  const { explained, shortBy } = row.causes;
  const scattered = explained >= MIN_SCATTERED && shares.every(({ count }) => 2 * (count + shortBy) < explained);
  return conclude(scattered ? "scattered" : "unclear", causes[0] && ofCause(causes[0]), failures);
}

function leadOf(row: RowTally, verdict: Verdict, fields: string[]): string | null {
  if (isInvented(row)) return INVENTED;
  return verdict === "schema" && fields.length > 0 ? `${LEADS.schema} of ${listSome(fields)}` : LEADS[verdict];
}

/** The tool never worked, and its failures say that there is no such tool. It has no interface to give advice on. */
function isInvented({ successes, retries, failedRetries, causes }: RowTally): boolean {
  const patterns = [...causes.byKey.values()].map(({ cause }) => cause.pattern);
  return (
    successes === 0 &&
    retries === failedRetries &&
    patterns.length > 0 &&
    patterns.every((pattern) => unknownNameIn(pattern)?.noun === "tool")
  );
}

function ofCause({ pattern, count, issues, mostly }: ReportedCause): CauseShare {
  const shown = mostly && mostly.count < count ? `${pattern} (this value in ${formatCount(mostly.count)})` : pattern;
  return { pattern: shown, count, fields: issues.flatMap(({ field }) => field ?? []) };
}

function byField(causes: ReportedCause[]): CauseShare[] {
  const found = new Map<string, { count: number; problems: Set<string> }>();
  for (const { issues, count } of causes) {
    for (const { field, problem } of issues) {
      if (field === null) continue;
      const { count: before = 0, problems = new Set<string>() } = found.get(field) ?? {};
      found.set(field, { count: before + count, problems: problems.add(PROBLEM_NAMES[problem]) });
    }
  }
  return [...found]
    .map(([field, { count, problems }]) => ({
      pattern: `${field}: ${[...problems].join(", or ")}`,
      count,
      fields: [field],
    }))
    .sort(byCount);
}

function byProblem(row: RowTally, causes: ReportedCause[]): CauseShare[] {
  const issues = causes.flatMap((cause) => cause.issues);
  return Object.entries(row.causes.byProblem)
    .map(([problem, count]) => {
      const fields = [...new Set(issues.flatMap((issue) => (issue.problem === problem && issue.field) || []))];
      const name = PROBLEM_NAMES[problem as ArgumentProblem];
      return { pattern: fields.length > 0 ? `${name}, such as ${listSome(fields)}` : name, count, fields };
    })
    .sort(byCount);
}

function byCount(a: CauseShare, b: CauseShare): number {
  return b.count - a.count || alphabetical(a.pattern, b.pattern);
}
