// What the plan does to every call and result, whatever their format.

import type { Call, Result } from "../../model/call.js";
import { argsOf } from "../../model/call.js";
import { serverOf } from "../../model/labels.js";
import type { Plan } from "../../model/plan.js";
import { bothEnds } from "../../text/excerpt.js";
import { dig } from "../../text/json.js";
import { failedAs, failure } from "./results.js";

/** Names a new call as the options say, and drops its arguments unless they are needed. */
export function prepared(call: Call, { labels, toolFrom, args }: Plan): Call {
  const server = labels.includes("server") ? serverOf(call.tool) : undefined;
  if (server) call.labels = { ...call.labels, server: call.labels?.server ?? server };
  const named = toolFrom === undefined ? undefined : dig(argsOf(call), toolFrom);
  if (typeof named === "string" && named.trim()) call.tool = named.trim();
  if (args !== "all" && !args.includes(call.tool)) call.args = undefined;
  return call;
}

/** The result that a call keeps: a success loses its text, unless `--error-pattern` makes it a failure. */
export function settled(call: Call, result: Result, plan: Plan): Result {
  const { outcome, message } = result;
  if (message === undefined) return result;
  if (outcome === "args" && result.mayBeOutput && call.tool === "Bash")
    return settled(call, failedAs("error", message), plan);
  if (outcome !== "ok") return { ...result, message: bothEnds(message) };
  if (plan.errorPatterns.some((pattern) => pattern.test(message)))
    return settled(call, { ...result, ...failure(message) }, plan);
  return { ...result, message: undefined };
}
