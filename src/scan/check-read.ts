// Stops a run whose options name what the logs do not have, or whose logs were not read as whole as was asked.

import { BUILT_IN_LABELS } from "../core/labels.js";
import type { Options } from "../core/options/options.js";
import type { Plan } from "../core/options/plan.js";
import { namedLabels } from "../core/options/plan.js";
import { UserError } from "../core/user-error.js";
import type { Mapping } from "../read/formats/native/mapping.js";
import { mappingsOf } from "../read/formats/native/mapping.js";
import type { Ledger, Refusal, Source } from "../read/summary.js";
import { inWords } from "../report/warning-text.js";
import { lostRecords } from "../report/warnings.js";
import { nearest } from "../text/nearest.js";

export function requireUnderstood(ledger: Ledger, options: Options): void {
  const { sources, passedOver } = ledger;
  if (sources.length + passedOver.length > 0) requireMappedPaths(options, [...sources, ...passedOver]);
  ledger.unfoundPaths = sources.some(({ calls }) => calls > 0)
    ? unfoundIn(options, sources).map(({ path }) => path)
    : [];
  ledger.unfoundValue = unfoundValue(options, sources);
  requireLabels(namedLabels(options), sources);
  const lost = options.strict ? lostRecords(ledger) : [];
  if (lost.length === 0) return;
  throw new UserError(
    "--strict allows no unreadable line, unread call or damaged log:",
    ...lost.map(inWords),
    "Mend them, or drop --strict to skip and count them.",
  );
}

export function refuse(source: Source, { reason, advice, savedReport }: Refusal, plan: Plan): never {
  if (!savedReport) requireMappedPaths(plan, [source], [`${source.file}: ${reason}.`, ...advice]);
  throw new UserError(`${source.file}: ${reason}.`, ...advice);
}

function unfoundIn(plan: Pick<Plan, "map">, sources: Source[]): Mapping[] {
  return mappingsOf(plan).filter(({ path }) => !sources.some(({ mappedPaths }) => mappedPaths.has(path)));
}

/** A log in which every call worked has one value, and rightly lacks `error`. One with several should have it. */
function unfoundValue(plan: Pick<Plan, "map">, sources: Source[]): Ledger["unfoundValue"] {
  const { path = "", test } = mappingsOf(plan).findLast(({ field }) => field === "ok") ?? {};
  const seen = new Set(sources.flatMap(({ okValues }) => [...okValues]));
  return test && seen.size > 1 && !seen.has(test.value.toLowerCase()) ? [path, test.value] : undefined;
}

/** A log without errors has no `error`, so for `ok=error==` a warning is enough. */
function requireMappedPaths(
  plan: Pick<Plan, "map">,
  sources: Source[],
  advice: string[] = ["Check its spelling. A nested key is written a.b."],
): void {
  const missing = unfoundIn(plan, sources).find(({ test }) => !(test?.equal && test.value === ""));
  if (missing)
    throw new UserError(`--map ${missing.field}=${missing.path}: no record has "${missing.path}".`, ...advice);
}

/** A key that no call has is more likely misspelt than meant. */
function requireLabels(named: string[], sources: Source[]): void {
  const known = new Set([...BUILT_IN_LABELS, "conversation", ...sources.flatMap(({ labelKeys }) => [...labelKeys])]);
  const unknown = named.find((key) => !known.has(key));
  if (unknown === undefined || sources.every(({ calls }) => calls === 0)) return;
  throw new UserError(
    `no call has the label "${unknown}".`,
    `The nearest keys are: ${nearest(unknown, known).join(", ")}`,
  );
}
