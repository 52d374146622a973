// What a result's text says about its outcome: the rules that the formats share.

import { holdsValidatorText } from "../../diagnose/causes/validator-text.js";
import type { Result } from "../../model/call.js";
import { isFailure } from "../../model/call.js";
import { asText, dig, isObject, parseJson } from "../../text/json.js";

// Only narrow rules are safe: most results that hold the word "error" did not fail.
const ERROR_START =
  /^(Error:|Error executing tool|An error occurred while running the tool|Invalid tool_call:|Unknown tool|Model tried to call unavailable tool|AI_NoSuchToolError)/;
const ERROR_END = "Fix the errors and try again.";
const ARGS_START =
  /^(An error occurred while parsing tool arguments|Error invoking tool|Error validating tool|Invalid input for tool|AI_InvalidToolInputError)/;
/** Too wide to decide an outcome, but enough to warn. */
const SUSPECT =
  /^\W{0,3}(error\b|failed\b|traceback\b|\w*(Error|Exception):|[\w ]{0,20}timed out\b)|isError\W{1,8}true/i;
const SUSPECT_REACH = 300;

/** The text of a result, given as a string, as content blocks or as any other value. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content) || !content.every((block) => typeof block === "string" || dig(block, "type"))) {
    return asText(content);
  }
  const texts = content.map((block) => (typeof block === "string" ? block : dig(block, "text")));
  return texts.filter((text) => typeof text === "string").join("\n");
}

export function succeeded(text: string): Result {
  return { outcome: "ok", message: text };
}

export function failedAs(outcome: "args" | "error", text: string): Result {
  return { outcome, message: text };
}

/** A result that is known to have failed. */
export function failure(text: string): Result {
  return failedAs(holdsValidatorText(text) ? "args" : "error", text);
}

/** A command that ran and exited non-zero, worded alike in every format. */
export function exited(code: number, output: string): Result {
  return { outcome: "useful", message: `Exit code ${code}\n${output}` };
}

/** The failure that a text shows by itself, if any. */
export function failureInText(whole: string): Result | undefined {
  const text = whole.trim();
  if (ARGS_START.test(text)) return failedAs("args", text);
  if (ERROR_START.test(text) || text.endsWith(ERROR_END)) return failure(text);
  const value = text.startsWith("{") && text.endsWith("}") ? parseJson(text) : undefined;
  if (!isObject(value)) return undefined;
  if (isFilled(value.error) || value.isError === true || value.status === "error" || value.success === false) {
    return failure(text);
  }
  if (typeof value.exit_code !== "number" || value.exit_code === 0) return undefined;
  return exited(value.exit_code, [value.output, value.stdout, value.stderr].map(asText).join("\n").trim());
}

function isFilled(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** For formats whose results may fail without a flag: the text decides. */
export function resultByText(text: string, flagged: boolean): Result {
  if (flagged) return failureInText(text) ?? failure(text);
  const result = failureInText(text) ?? succeeded(text);
  const ends = text.slice(0, SUSPECT_REACH) + text.slice(-SUSPECT_REACH);
  return { ...result, byText: true, looksFailed: !isFailure(result.outcome) && SUSPECT.test(ends) };
}

/** For formats that flag every failure: an unflagged result stays a success, but is marked if it reads otherwise. */
export function unflagged(text: string): Result {
  return { ...succeeded(text), looksFailed: failureInText(text) !== undefined };
}
