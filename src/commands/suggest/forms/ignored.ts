import { lastKey } from "../../../core/argument-paths.js";
import type { Call } from "../../../core/call.js";
import type { Options } from "../../../core/options/table.js";
import { keysIn } from "../../../core/schema-keys.js";
import { copyString } from "../../../text/excerpt.js";
import { alphabetical, code } from "../../../text/words.js";
import { isPlainPath, showArgument } from "../facts.js";
import { MIN_OCCASIONS, type SentArguments, type ToolCalls } from "../tool-calls.js";
import type { Suggestion } from "../types.js";

// Callers send a key that the schema lacks, and the call succeeds. Most servers drop such a key without a word, so
// the model does not get what it asked for, and the rate does not show it.

const MAX_KEYS = 100;
const MAX_OCCASIONS = 1000;

/** Call this for each call that worked. */
export function countUndeclared(tool: ToolCalls, call: Call, args: SentArguments, occasion: string): void {
  for (const path of keysIn(args.whole, tool.schema).undeclared) {
    // Dropping a null loses nothing, and a key such as `_meta` is not meant for the tool.
    if (lastKey(path).startsWith("_") || args.values.get(path)?.every((value) => value === null)) continue;
    if (!tool.undeclared.has(path) && tool.undeclared.size >= MAX_KEYS) continue;
    const key = tool.undeclared.get(path) ?? {
      count: 0,
      occasions: new Set(),
      models: new Set(),
      first: { file: call.file, line: call.line, args },
    };
    tool.undeclared.set(path, key);
    key.count++;
    if (key.occasions.size >= MAX_OCCASIONS) continue;
    key.occasions.add(copyString(occasion));
    if (call.labels?.model) key.models.add(copyString(call.labels.model));
  }
}

export function ignoredArguments({ tool, undeclared }: ToolCalls, { examples }: Options): Suggestion[] {
  const recurring = [...undeclared].filter(
    ([path, { occasions }]) => occasions.size >= MIN_OCCASIONS && isPlainPath(path),
  );
  return recurring.map(([path, { count, occasions, models, first }]) => {
    const { file, line } = first;
    const shown = examples > 0 ? showArgument(first.args, path) : undefined;
    return {
      tool,
      argument: path,
      form: "ignored",
      detail: [],
      finding: `${code(path)}, which the schema lacks, was sent`,
      text: `Declare ${code(path)} or reject it, or say in the description that it has no effect.`,
      cause: null,
      failed: 0,
      worked: count,
      recovered: 0,
      occasions: occasions.size,
      models: [...models].sort(alphabetical),
      saves: 0,
      sent: shown?.value ?? null,
      retried: null,
      pair: shown ? { file, line, sent: shown.text, worked: null } : null,
      examples: shown ? [{ file, line, message: "" }] : [],
    };
  });
}
