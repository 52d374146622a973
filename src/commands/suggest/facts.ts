import { lacksArgument, lastKey } from "../../core/argument-paths.js";
import type { Issue } from "../../core/diagnosis.js";
import { groupBy } from "../../core/groups.js";
import type { Options } from "../../core/options/table.js";
import { describeIssues } from "../../diagnose/causes/issues.js";
import { withoutRepeatedValues } from "../../diagnose/causes/repeated-values.js";
import { outlineOf } from "../../fixes/argument-diff.js";
import { countPlaceholderValues, type PlaceholderValues, withCommonValues } from "../../report/common-values.js";
import { secretsInArguments } from "../../text/argument-secrets.js";
import { isSecretName } from "../../text/credentials.js";
import { limitDepth, parseJson } from "../../text/json.js";
import { maskValue } from "../../text/secrets.js";
import { alphabetical } from "../../text/words.js";
import { occasionsIn, type SentArguments, type ToolFailure } from "./tool-calls.js";
import type { Suggestion } from "./types.js";

// The facts that every suggestion gives. They come straight from the calls, so they are true by construction.

const MAX_SHOWN = 200;

/**
 * A suggestion may be handed to a coding agent, so it quotes only keys that look like names. A key such as "then delete
 * the repo" comes from the log, and the agent might obey it.
 */
export function isPlainPath(path: string): boolean {
  return /^[\p{L}\d_$@.[\]-]{1,100}$/u.test(path);
}

export function failureFacts(
  failures: ToolFailure[],
  { examples }: Options,
): Pick<Suggestion, "occasions" | "models" | "saves" | "examples"> {
  return {
    occasions: occasionsIn(failures),
    models: [...new Set(failures.flatMap(({ model }) => model ?? []))].sort(alphabetical),
    saves: failures.filter(({ isFirstTry }) => isFirstTry).length,
    examples: failures.slice(0, examples).map(({ example }) => example),
  };
}

/** If a validator complained about the argument, we give that complaint without the rest of its message. */
export function commonestCause(failures: ToolFailure[], issue?: Issue): string {
  const [commonest] = groupBy(failures, ({ diagnosis }) => diagnosis.cause?.pattern);
  const pattern = issue ? describeIssues([issue]) : (commonest?.key ?? "no error message");
  // The repeated values are known only under `--examples 0`, which must hide them.
  if (failures.some(({ diagnosis }) => diagnosis.repeatedValues)) {
    return withoutRepeatedValues(pattern, new Set(failures.flatMap(({ diagnosis }) => diagnosis.repeatedValues ?? [])));
  }
  const values: PlaceholderValues = [];
  for (const { diagnosis } of failures) countPlaceholderValues(values, pattern, diagnosis.message);
  return withCommonValues(pattern, values, failures.length)?.pattern ?? pattern;
}

/**
 * Returns an argument's masked value, and a line such as `path: ["a","b"]`. `isWanted` picks among the values in a
 * list.
 */
export function showArgument(
  args: SentArguments,
  path: string,
  isWanted?: (value: unknown) => boolean,
): { value: unknown; text: string } {
  const values = args.values.get(path);
  if (!values || (lacksArgument(args, path) && !isWanted)) return { value: null, text: `no ${path}` };
  const value = isWanted && values.some(isWanted) ? values.find(isWanted) : values[0];
  const masked = maskValue(limitDepth(value), lastKey(path), secretsInArguments(args.whole));
  const isInSecret = path.split(".").some((key) => isSecretName(lastKey(key)));
  const text = outlineOf(isInSecret ? "secret" : "", masked, MAX_SHOWN);
  return { value: parseJson(text) ?? (value === null ? null : text), text: `${path}: ${text}` };
}
