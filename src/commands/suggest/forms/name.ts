import { fitsField, isListItem, lacksArgument, lastKey, parentPath } from "../../../core/argument-paths.js";
import { groupBy } from "../../../core/groups.js";
import { keysIn } from "../../../core/schema-keys.js";
import { isNonEmpty } from "../../../text/json.js";
import { changesBetween, isRenaming } from "../../../text/json-diff.js";
import { areSameName } from "../../../text/nearest.js";
import { code, hasWord } from "../../../text/words.js";
import type { Form } from "../form.js";
import type { ToolCalls, ToolFailure } from "../tool-calls.js";
import { missingPathOf } from "./missing.js";

// Callers give an argument another name, such as `q` for `query`. The detail is the tool's own name for it.

export const wrongName: Form = {
  name: "name",
  holdsForOtherTools: true,

  detailsIn(args, path, tool) {
    const right = rightNames(tool).get(path);
    return right !== undefined && args.values.has(path) && lacksArgument(args, right) ? [right] : [];
  },

  timesWorked: (path, _, { worked }) => worked.timesSent(path),

  fromIssue({ problem, field }, { args }, tool) {
    if (!args || (problem !== "missing" && problem !== "unknown")) return undefined;
    for (const [path, right] of rightNames(tool)) {
      const isMeant = fitsField(problem === "missing" ? right : path, field);
      if (isMeant && wrongName.detailsIn(args, path, tool).length > 0) return { path, detail: right };
    }
    return undefined;
  },

  describe: ({ path, details: [right = ""] }) => ({
    detail: [lastKey(right)],
    finding: `${code(path)} was sent in place of ${code(lastKey(right))}`,
    text: `Accept ${code(path)} as another name for ${code(lastKey(right))}, or point out the right name in the description.`,
  }),
};

type Renaming = [wrong: string, right: string];

const knownNames = new WeakMap<ToolCalls, Map<string, string>>();

/** For each wrong name, the name that the most failures point to. */
function rightNames(tool: ToolCalls): Map<string, string> {
  let names = knownNames.get(tool);
  if (names) return names;
  const renamings = tool.failures.flatMap((failure) => [...renamedByRetry(failure), ...sentInstead(failure, tool)]);
  // A Map keeps the last entry for each key, so the commonest goes last.
  names = new Map(
    groupBy(renamings, String)
      .reverse()
      .map(({ items: [first] }) => first),
  );
  knownNames.set(tool, names);
  return names;
}

/** The retry gave the same value under another key, and it either worked or did what the error asked for. */
function renamedByRetry({ args, next, chain, diagnosis }: ToolFailure): Renaming[] {
  if (!args || !next) return [];
  const changes = changesBetween(args.whole, next.whole).slice(0, MAX_CHANGES);
  const pairs = changes.flatMap((from) =>
    changes
      .filter((to) => isRenaming(from, to) && parentPath(from.key) === parentPath(to.key))
      .map((to) => ({ from, to })),
  );
  return pairs.flatMap(({ from, to }): Renaming[] => {
    // If two keys had the same value, only their spelling can tell which became which.
    const isAmbiguous = pairs.filter((other) => other.from === from || other.to === to).length > 1;
    if (!isNonEmpty(from.was) || (isAmbiguous && !isPartOfName(from.key, to.key))) return [];
    const wasAskedFor = [from, to].some(({ key }) => hasWord(diagnosis.message, lastKey(key)));
    return wasAskedFor || next === chain.worked ? [[from.key, to.key]] : [];
  });
}

const MAX_CHANGES = 20;

/**
 * A required key is missing, and just one key beside it has never worked, and is spelt alike or is not in the schema.
 */
function sentInstead({ args, diagnosis }: ToolFailure, tool: ToolCalls): Renaming[] {
  const [issue, ...others] = diagnosis.cause?.issues.filter(({ problem }) => problem === "missing") ?? [];
  const right = args && issue?.field && others.length === 0 ? missingPathOf(issue.field, args, tool) : undefined;
  if (!args || !right) return [];
  const { undeclared } = keysIn(args.whole, tool.schema);
  const [wrong, another] = [...args.values.keys()].filter(
    (path) =>
      parentPath(path) === parentPath(right) &&
      !isListItem(path) &&
      tool.worked.timesSent(path) === 0 &&
      (undeclared.has(path) || areSameName(path, right) || (tool.worked.timesSent(right) && isPartOfName(path, right))),
  );
  return wrong !== undefined && another === undefined ? [[wrong, right]] : [];
}

/** Whether either name is part of the other, as `names` is of `stationNames`. */
function isPartOfName(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((path) => lastKey(path).toLowerCase().replace(/[-_]/g, ""));
  return one.includes(other) || other.includes(one);
}
