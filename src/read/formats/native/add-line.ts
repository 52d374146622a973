import type { Labels } from "../../../core/call.js";
import { type CallResult, OK } from "../../../core/outcome.js";
import { shorten } from "../../../text/excerpt.js";
import { asText, firstOf, hasAnyKey, isNonEmpty, isObject, toName } from "../../../text/json.js";
import { maskSecrets } from "../../../text/secrets.js";
import { isMeantAsTime } from "../../../text/time.js";
import type { CallBuilder } from "../../call-builder.js";
import { prepareCall, resultToKeep } from "../../helpers/apply-options.js";
import { failedAs, failedWith, succeeded, withExitCode } from "../../helpers/results.js";
import { countUnreadable } from "../../summary.js";
import { checkLine, hasValue, type NativeLine } from "./check-line.js";
import { extraKeysOf, withNativeNames } from "./keys.js";

// Turns one native line into a call.

/** Checks a line and adds its call, or counts it as unreadable. If `result` is given, the line needs no `ok`. */
export function addLine(log: CallBuilder, record: Record<string, unknown>, line: number, result?: CallResult): void {
  const { summary } = log;
  const given = withNativeNames(record);
  // Some loggers write `ok` only for a success. A line with an error message is then a failure.
  const impliesFailure = !hasValue(given, "ok") && errorText(given.err) !== "" && log.recognised;
  if (result || impliesFailure) given.ok = false;

  const checked = checkLine(given);
  if (typeof checked === "string") {
    countUnreadable(summary, line, checked);
    if (!hasValue(given, "ok") && typeof checkLine({ ...given, ok: true }) !== "string") summary.withoutOk++;
    return;
  }
  if (checked.ts === undefined && isMeantAsTime(given.ts)) {
    summary.badTimes++;
    summary.badTime ??= shorten(maskSecrets(asText(given.ts)), 40);
  }
  addCheckedLine(log, checked, record, line, result);
}

/** `record` is the line as it was logged, whose other keys are labels. */
export function addCheckedLine(
  log: CallBuilder,
  checked: NativeLine,
  record: object,
  line: number,
  result: CallResult = resultOf(checked),
): void {
  const { tool, args, conversation, turn, retry, ts: time } = checked;
  const labels = withServerLabels(log.labelsIn(record), record);
  const extraKeys = log.readOptions.keepsExtraKeys ? extraKeysOf(record) : undefined;
  const { file } = log.summary;
  const call = {
    tool,
    args,
    result,
    diagnosis: undefined,
    attempt: undefined,
    format: "native",
    file,
    line,
    conversation,
    turn,
    retry,
    time,
    labels,
    extraKeys,
  };
  prepareCall(call, log.readOptions);
  if (result !== OK) call.result = resultToKeep(call, result, log.readOptions);
  log.emit(call);
}

/**
 * A line that was exported from MCP traffic always needs its server, because two servers may have a tool of the same
 * name.
 */
function withServerLabels(
  labels: Labels | undefined,
  { agent, server }: { agent?: unknown; server?: unknown },
): Labels | undefined {
  return agent === "mcp" ? { ...labels, agent, server: toName(server) } : labels;
}

function resultOf(checked: NativeLine): CallResult {
  const { ok, args_ok, err, blame, hidden } = checked;
  if (ok && args_ok !== false && !err && !hidden) return OK;
  const result = outcomeOf(checked);
  if (result.outcome === "ok")
    return hidden
      ? { ...result, hidden, blame }
      : { ...result, hasError: isNonEmpty(err) && result.message?.trim() !== "" };
  return blame ? { ...result, blame } : result;
}

function outcomeOf({ ok, args_ok, useful, err }: NativeLine): CallResult {
  const message = errorText(err);
  if (args_ok === false) return { outcome: "args", message };
  if (ok) return succeeded(message);
  if (useful) return withExitCode({ outcome: "useful", message });
  // If the line does not say whether the arguments were valid, its message may show that they were not.
  return withExitCode(args_ok ? failedAs("error", message) : failedWith(message));
}

/** An error may be logged as text, or as an object with a `message`. */
export function errorText(err: unknown): string {
  return asText((isObject(err) && err.message) || err || undefined);
}

const ID_KEYS = new Set(["call_id", "tool_call_id", "id"]);

/** Tells the search for unread calls that we have this one, and so also any other event with the same id. */
export function markAsCall(log: CallBuilder, record: Record<string, unknown>): void {
  log.markUnderstood(record, hasAnyKey(record, ID_KEYS) ? toName(firstOf(record, ...ID_KEYS)) : undefined);
}
