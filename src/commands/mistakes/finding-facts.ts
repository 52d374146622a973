import type { Blame } from "../../core/outcome.js";
import { periodText, placeText, pValue } from "../../render/figures.js";
import { type Fact, retryFacts } from "../../render/page.js";
import { formatCount, listSome, plural } from "../../text/words.js";
import type { Mistake, ProjectAdvice } from "./types.js";

// The labelled lines under a finding. By default that is only the pair of calls, and `--verbose` adds the rest.

const NOT_A_MISTAKE: Partial<Record<Blame, string>> = {
  environment: "The machine or a service failed, not the model.",
  unknown: "The log does not say whose fault it was.",
};

export function findingFacts(mistake: Mistake, advice: ProjectAdvice | undefined, isDetailed: boolean): Fact[] {
  // A single pair of calls may mislead, so without a rule we show it only if the same fix recurs.
  const showsPair = isDetailed || advice !== undefined || (mistake.fix !== null && mistake.kind !== "refusal");
  return [
    ...(showsPair ? callFacts(mistake) : []),
    ...trendFacts(mistake, isDetailed),
    ...(isDetailed ? detailFacts(mistake, advice) : []),
  ];
}

/** The way round a refusal is not a fix, so we do not say that it worked. */
function callFacts({ failed, worked, kind }: Mistake): Fact[] {
  const [first, second] = kind === "refusal" ? ["tried", "then"] : ["failed", "worked"];
  return failed === null
    ? []
    : retryFacts({ label: first, text: failed }, worked === null ? undefined : { label: second, text: worked });
}

function trendFacts({ before, after, change, adjustedP }: Mistake, isDetailed: boolean): Fact[] {
  if (!before || !after) return [];
  const isClear = change === "better" || change === "worse";
  const test = isDetailed && typeof adjustedP === "number" ? ` (p ${pValue(adjustedP)})` : "";
  const counts = `seen in ${before.affected} of ${plural(before.conversations, "session")} before, and ${after.affected} of ${after.conversations} after${test}`;
  return [{ label: isClear ? change : "change", text: isClear ? counts : `can't tell: ${counts}` }];
}

function detailFacts(mistake: Mistake, advice: ProjectAdvice | undefined): Fact[] {
  const { fix, kind, blame, count, hidden, projects, from, to, conversations } = mistake;
  const { tested } = advice ?? {};
  const place = mistake.failedAt ?? mistake.examples[0];
  const seen = [
    plural(count, "time") + (hidden > 0 ? ` (${formatCount(hidden)} of them exited 0)` : ""),
    projects.length > 0 && `in ${listSome(projects)}`,
    from && to && periodText(from, to),
  ];
  const facts = [
    fix && kind !== "refusal" && { label: "fix", text: `${fix.text} (${plural(fix.count, "time")})`, isQuoted: true },
    tested && {
      label: "proof",
      text: `It failed in ${formatCount(tested.failed)} of the ${plural(tested.sessions, conversations ? "session" : "call")} that used it.`,
    },
    NOT_A_MISTAKE[blame] && { label: "fault", text: NOT_A_MISTAKE[blame] },
    { label: "seen", text: seen.filter(Boolean).join(", ") },
    place && { label: "log", text: placeText(place), isWhole: true },
  ];
  return facts.flatMap((fact) => fact || []);
}
