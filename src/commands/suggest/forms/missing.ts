import { childPath, type FlatArguments, lacksArgument, lastKey, pathsForField } from "../../../core/argument-paths.js";
import { keysIn } from "../../../core/schema-keys.js";
import { code } from "../../../text/words.js";
import { type Form, NO_DETAIL } from "../form.js";
import type { ToolCalls } from "../tool-calls.js";

// Callers leave out an argument that the tool needs.

/** A message that asks for more keys than this, which nobody has ever sent, is listing the branches of a union. */
const MAX_NEVER_SENT = 2;

export const missingArgument: Form = {
  name: "missing",

  detailsIn: (args, path) => (lacksArgument(args, path) ? [NO_DETAIL] : []),
  timesWorked: (path, _, { worked }) => worked.timesLeftOut(path),

  fromIssue({ problem, field }, { args, diagnosis }, tool) {
    const path = args ? missingPathOf(field, args, tool) : field;
    if (problem !== "missing" || path === undefined) return undefined;
    const askedFor = diagnosis.cause?.issues.filter((issue) => issue.problem === "missing") ?? [];
    const isUnion = askedFor.length > MAX_NEVER_SENT && !pathsEverSent(tool).has(path);
    return isUnion ? undefined : { path, detail: NO_DETAIL };
  },

  mayBeBlamed: ({ path }, tool) => isUsuallySent(path, tool),

  describe: ({ path }) => ({
    finding: `${code(path)} was left out`,
    text: `Give ${code(path)} a default if one is safe, or say in the description that it is required.`,
  }),
};

/** Whether nine in ten of the calls that worked, and that could have had this argument, did have it. */
export function isUsuallySent(path: string, { worked }: ToolCalls): boolean {
  return Boolean(worked.timesSent(path)) && 10 * (worked.timesLeftOut(path) ?? Infinity) <= worked.timesPossible(path);
}

/** Finds the place in the call that lacks this field. Many validators name only the last key, as `ranges` for
 * `files[].ranges`.
 */
export function missingPathOf(field: string, args: FlatArguments, tool: ToolCalls): string | undefined {
  const possible = pathsForField(
    Array.from(args.objects.keys(), (parent) => childPath(parent, lastKey(field))),
    field,
  );
  const lacking = possible.filter((path) => lacksArgument(args, path));
  const known = lacking.find((path) => pathsEverSent(tool).has(path));
  if (known !== undefined) return known;
  // If the call did send it, or the schema has no such argument, the complaint is the server's own bug.
  const [path] = lacking;
  const isUndeclared =
    path === lastKey(field) && possible.length === 1 && keysIn({ [path]: 0 }, tool.schema).undeclared.size > 0;
  return lacking.length < possible.length || isUndeclared ? undefined : path;
}

const everSent = new WeakMap<ToolCalls, Set<string>>();

function pathsEverSent(tool: ToolCalls): Set<string> {
  let paths = everSent.get(tool);
  if (!paths) {
    paths = new Set([...tool.worked.paths(), ...tool.failures.flatMap(({ args }) => [...(args?.values.keys() ?? [])])]);
    everSent.set(tool, paths);
  }
  return paths;
}
