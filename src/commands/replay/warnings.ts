// Warns of anything that makes a forecast less certain than it looks.

import { serverOf } from "../../core/labels.js";
import { listedName } from "../../core/tool-names.js";
import { formatCount, listSome } from "../../text/words.js";
import { MAX_KEPT_PER_TOOL, type ReplayCollector, type ToolReplayCounts } from "./collect.js";
import type { Forecast } from "./types.js";

export function replayWarnings(
  { tools, notInSchema }: Forecast,
  replay: ReplayCollector,
  isPartial: boolean,
): string[] {
  const { newSchemas, listed } = replay;
  const having = (test: (tool: ToolReplayCounts) => boolean): string[] =>
    [...replay.tools].filter(([, replayed]) => test(replayed)).map(([tool]) => tool);
  const withoutOld = having(({ groups }) => [...groups.values()].some(({ oldKinds }) => oldKinds === undefined));
  const capped = having(({ groups, undeclared }) => Math.max(groups.size, undeclared.size) >= MAX_KEPT_PER_TOOL);
  const prefixed = tools.filter(({ tool }) => newSchemas && listedName(tool, newSchemas) !== tool);
  const servers = [...new Set(prefixed.flatMap(({ tool }) => serverOf(tool) ?? []))];
  const warnings: string[] = [];

  for (const [tool, why] of listed.faulty) {
    warnings.push(`the log's schema of ${tool} does not compile, and was not used: ${why}.`);
  }
  for (const [tool, schema] of newSchemas ?? []) {
    if (typeof schema === "string") {
      warnings.push(`the schema of ${tool}, which was never called, does not compile: ${schema}.`);
    } else if (schema.skippedPatterns.length > 0) {
      warnings.push(
        `the schema of ${tool} has a pattern that JavaScript cannot compile, and it was not checked: ${schema.skippedPatterns[0]}`,
      );
    }
  }
  for (const tool of newSchemas ? [] : listed.withSkippedPatterns) {
    warnings.push(`the log's schema of ${tool} has a pattern that JavaScript cannot compile, and it was not checked.`);
  }
  if (withoutOld.length > 0) {
    warnings.push(
      `the log has no old schema for ${listSome(withoutOld)}. "fixed" may be too high, since something else may have rejected a call, and "broken" too, since a server may not enforce all that it lists. An argument that was removed cannot be seen.`,
    );
  }
  if (isPartial) warnings.push("the --schema file ends with a nextCursor, so it lacks the later pages of tools/list.");
  if (!newSchemas && replay.options.failOnRegression) {
    warnings.push("without --schema nothing changes, so no call can be broken.");
  }
  if (servers.length > 1 || (servers.length === 1 && notInSchema.some(({ tool }) => serverOf(tool) !== servers[0]))) {
    warnings.push(`the log has more than one server's tools. To replay one, add --where server=${servers[0]}.`);
  }
  if (capped.length > 0) {
    warnings.push(
      `only ${formatCount(MAX_KEPT_PER_TOOL)} different values and keys were kept for ${listSome(capped)}, so the count of each is a lower bound.`,
    );
  }
  return warnings;
}
