import type { CallResult } from "../../core/outcome.js";
import { asText } from "../../text/json.js";
import { denied, type Markers, notUnderstood } from "./results.js";
import { flaggedFailure } from "./text-rule.js";

// Reads the status words that programs put on a result.

const STATUSES: Markers = [
  ["ok", /^(success|completed?|ok|done)$/i],
  ["error", /^(error|failed|failure|incomplete|timeout)$/i],
  ["denied", /^(denied|declined|rejected)$/i],
  ["cancelled", /^(cancell?ed|interrupted|aborted)$/i],
  [
    "noResult",
    /^(running|pending|streaming|in_?progress|working|input_required|scheduled|validating|executing|awaiting_approval)$/i,
  ],
];

/** `ifOk` makes the result if the status says that all went well. An unknown status is never a success. */
export function resultByStatus(status: unknown, text: string, ifOk: (text: string) => CallResult): CallResult {
  const outcome = STATUSES.find(([, words]) => words.test(asText(status)))?.[0];
  if (outcome === undefined) return notUnderstood(`a result with status "${asText(status)}"`);
  if (outcome === "ok") return ifOk(text);
  if (outcome === "error") return flaggedFailure(text);
  return outcome === "denied" ? denied(text) : { outcome };
}
