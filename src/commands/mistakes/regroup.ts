// Merges findings that we can only tell to be the same once the whole log has been read.

import { groupFailures } from "../../diagnose/advice/evidence.js";
import { isCuredByRespelling, respeltCommand } from "../../diagnose/rules/respelt-command.js";
import { recurs, sessionCount } from "../../fixes/session-counts.js";
import type { MistakesCollector } from "./collect.js";
import { type Finding, mergeFindings, routineOf } from "./finding.js";
import { joinedByFolder } from "./wrong-folders.js";

export function regrouped({ byKey, routines, successes }: MistakesCollector, maxExamples: number): Finding[] {
  const listed = [...byKey.values()].filter(({ rule, kept }) => rule !== respeltCommand || isCuredByRespelling(kept));
  const all = joinedByFolder(listed, successes, maxExamples);
  const aboutFiles = all.filter(({ findingKey }) => findingKey.routine);
  const others = all.filter(({ findingKey }) => !findingKey.routine);
  return [...joinedByEdit(others, maxExamples), ...withRoutines(aboutFiles, routines, maxExamples)];
}

/**
 * A file keeps its own finding if enough sessions stumble on it, or if most failures of its kind are about it. The
 * others become routine.
 */
function withRoutines(aboutFiles: Finding[], routines: Map<string, Finding>, maxExamples: number): Finding[] {
  const totals = new Map<Finding | undefined, number>();
  for (const finding of aboutFiles) {
    const routine = routineOf(finding, routines);
    totals.set(routine, (totals.get(routine) ?? routine?.count ?? 0) + finding.count);
  }
  const alone: Finding[] = [];
  for (const finding of aboutFiles) {
    const routine = routineOf(finding, routines);
    const { file, standsAloneAt = Infinity } = finding.findingKey.routine ?? {};
    const isMost = recurs(finding) && 2 * finding.count > (totals.get(routine) ?? 0);
    if (file !== undefined && (isMost || sessionCount(finding) >= standsAloneAt)) alone.push(finding);
    else if (routine) mergeFindings(routine, finding, maxExamples);
  }
  return [...alone, ...routines.values()];
}

/**
 * One mistake may produce many different messages, as when `sed` takes each file's name for a script. If the same edit
 * fixes them all, they are one finding.
 */
function joinedByEdit(findings: Finding[], maxExamples: number): Finding[] {
  const byEdit = new Map<string, Finding>();
  return findings.filter((finding) => {
    const [commonest] = groupFailures(finding.kept, ({ retry }) => retry?.reusableEdit);
    const isUsualFix = commonest && 2 * commonest.failures.length > finding.kept.filter(({ retry }) => retry).length;
    if (!isUsualFix || finding.blames.mistake === 0 || finding.rule.isRefusal) return true;
    const key = `${finding.rule.id} ${finding.kept[0]?.failed.step?.base} ${commonest.value}`;
    const first = byEdit.get(key);
    if (first) mergeFindings(first, finding, maxExamples);
    else byEdit.set(key, finding);
    return !first;
  });
}
