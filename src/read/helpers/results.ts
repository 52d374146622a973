// Results, and what a result's text says about its outcome: the rules that the formats share.
import type { CallResult, Outcome } from "../../core/outcome.js";
import { shorten } from "../../text/excerpt.js";
import { asText, firstOf, isNonEmpty, isObject, parseJson } from "../../text/json.js";
import { readsLikeValidator } from "../../text/validator-text.js";
import { layersOf } from "./wrapping.js";

export function succeeded(text: string): CallResult {
  return { outcome: "ok", message: text };
}

export function failedAs(outcome: "args" | "error", text: string): CallResult {
  return { outcome, message: text };
}

/** A result that is known to have failed. Its wording alone says whether validation rejected it, in every format. */
export function failedWith(text: string): CallResult {
  return failedAs(readsLikeValidator(text) ? "args" : "error", text);
}

/** Exporters that keep only text write it as `"2"`. */
export function toExitCode(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : undefined;
}

/** A command that ran to its end. */
export function exited(exit: number, output: string): CallResult {
  return exit === 0 ? succeeded(output) : { outcome: "useful", exit, message: output };
}

const EXIT_LINE = /^Exit code (-?\d+)(?:\r?\n|$)/;

/** Claude Code and native lines give a command's exit code in the first line of its message. */
export function withExitCode(result: CallResult): CallResult {
  const [line, exit] = EXIT_LINE.exec(result.message ?? "") ?? [];
  return line ? { ...result, exit: Number(exit), message: result.message?.slice(line.length) } : result;
}

/** A call that a person, a hook or a rule refused, in these words. */
export function denied(text: string = ""): CallResult {
  return { outcome: "denied", message: text };
}

/** A result in a form that the reader does not know. Its call has no result, and is counted as unread. */
export function notUnderstood(what: string): CallResult {
  return { outcome: "noResult", message: shorten(what, 60) };
}

/** Wordings that decide an outcome. The first match counts. */
export type Markers = [Outcome, RegExp][];

export function resultByMarkers(markers: Markers, text: string): CallResult | undefined {
  const [outcome] = markers.find(([, marker]) => marker.test(text)) ?? [];
  return outcome === "error" ? failedWith(text) : outcome && { outcome, message: text };
}

const STATUSES: Markers = [
  ["ok", /^(success|completed?|ok|done)$/i],
  ["error", /^(error|failed|failure|incomplete|timeout)$/i],
  ["denied", /^(denied|declined|rejected)$/i],
  ["cancelled", /^(cancell?ed|interrupted|aborted)$/i],
  [
    "noResult",
    /^(running|pending|in_?progress|working|input_required|scheduled|validating|executing|awaiting_approval)$/i,
  ],
];

/** What a status says, in the words that programs use for one. `ifOk` reads the text of a success. */
export function resultByStatus(status: unknown, text: string, ifOk: (text: string) => CallResult): CallResult {
  const outcome = STATUSES.find(([, words]) => words.test(asText(status)))?.[0];
  if (outcome === undefined) return notUnderstood(`a result with status "${asText(status)}"`);
  return outcome === "ok"
    ? ifOk(text)
    : outcome === "error"
      ? flaggedFailure(text)
      : outcome === "denied"
        ? denied(text)
        : { outcome };
}

/** A result that its log marks as failed. */
export function flaggedFailure(text: string): CallResult {
  return failureInText(text) ?? failedWith(text);
}

/** For formats whose results may fail without a flag: the text decides. */
export function resultByText(text: string): CallResult {
  return {
    ...(failureInText(text) ?? { ...succeeded(text), looksFailed: layersOf(text).some(looksFailed) }),
    byText: true,
  };
}

/** For formats that flag every failure: an unflagged result stays a success, but is marked if it reads otherwise. */
export function unflaggedResult(text: string): CallResult {
  return {
    outcome: "ok",
    message: text,
    looksFailed: failureInText(text) !== undefined || layersOf(text).some(holdsFailure),
  };
}

// Only narrow rules are safe: most results that hold the word "error" did not fail.
export const FRAMEWORK_MARKERS: Markers = [
  [
    "args",
    /^(An error occurred while parsing tool arguments|Error validating tool|Invalid input for tool|AI_InvalidToolInputError)/,
  ],
  ["args", /^(Error invoking tool|The tool execution failed[\s\S]{0,60}Missing value for required parameter)/],
  ["denied", /^(Tool execution was not approved|Tool call execution denied|The user denied this operation)/],
  ["denied", /^(User rejected the tool call|\{"error": ?"This tool call is rejected)/],
  ["cancelled", /^\{"error": ?"This tool call requires confirmation/],
  [
    "error",
    /^(MCP error -\d+:|(Input|Output) validation error|Error (calling|running) tool|Tool \S+ not found in agent)/,
  ],
  [
    "error",
    /^(Error:|Error executing tool|An error occurred while running the tool|Invalid tool_call:|The tool execution failed)/,
  ],
  [
    "error",
    /^(Unknown tool|Model tried to call unavailable tool|AI_NoSuchToolError|Tool '[^']+' (not found|timed out))/,
  ],
];
const PYDANTIC_END = "Fix the errors and try again.";

/** How Claude Code, Codex, Roo, mini-swe-agent and OpenHands give a command's exit code. */
const EXIT_AT_START =
  /^(?:Exit code:? |Command executed in terminal[^\n]*?Exit code: |<returncode>)(-?\d+)(?:<\/returncode>|$)/;
const EXIT_AT_END = /\[(?:Command finished|The command completed) with exit code (\d+)\.?\]/;
/** Anywhere else, such a line may be part of a file that the tool shows. */
const RETURN_CODE = /(?:^|(?:^|\n)(?:[=#*-]{2}[^\n]*)\n|\n(?=[^\n]*$))Return code: (-?\d+)\r?(?:\n|$)/;
const REACH = 300;

/** The outcome that a text shows by itself, if it is not a success. */
export function failureInText(whole: string): CallResult | undefined {
  for (const text of layersOf(whole)) {
    if (text.endsWith(PYDANTIC_END)) return failedWith(text);
    const found = resultByMarkers(FRAMEWORK_MARKERS, text) ?? exitInText(text) ?? failureInJson(text);
    if (found) return found;
  }
  return undefined;
}

function exitInText(text: string): CallResult | undefined {
  const [firstLine = ""] = text.slice(0, REACH).split(/\r?\n/, 1);
  const atStart = Number(EXIT_AT_START.exec(firstLine)?.[1]);
  if (atStart) return exited(atStart, text.slice(firstLine.length + 1));
  const atEnd = Number(EXIT_AT_END.exec(text.slice(-REACH))?.[1]);
  if (atEnd) return exited(atEnd, text.slice(0, text.search(EXIT_AT_END)));
  const returned = text.includes("Return code: ") ? Number(RETURN_CODE.exec(text)?.[1]) : 0;
  return returned ? exited(returned, text.replace(RETURN_CODE, "\n").trim()) : undefined;
}

function objectIn(text: string): Record<string, unknown> {
  const value = text.startsWith("{") ? parseJson(text) : undefined;
  return isObject(value) ? value : {};
}

function failureInJson(text: string): CallResult | undefined {
  const value = objectIn(text);
  if (value.denied === true || value.status === "denied") return denied(text);
  if (isNonEmpty(value.validationErrors)) return failedAs("args", asText(value.message) || text);
  const saysNo = value.isError === true || value.status === "error" || value.success === false || value.ok === false;
  if (saysNo || isNonEmpty(value.error)) return failedWith(text);
  const code = toExitCode(firstOf(value, "exit_code", "exitCode", "returncode"));
  if (!code) return undefined;
  return exited(code, [value.output, value.stdout, value.stderr].map(asText).join("\n").trim());
}

// Too wide to decide an outcome, but enough to warn.
const SUSPECT =
  /^\W{0,3}(error\b|failed\b|traceback\b|\w*(Error|Exception):|[\w ]{0,20}timed out\b)|isError\W{1,8}true/i;
const HTTP_FAILURE = /^\W{0,3}(?:HTTP(?:\/[\d.]+)?|status(?: code)?):? [45]\d\d\b/i;

function looksFailed(text: string): boolean {
  return SUSPECT.test(text.slice(0, REACH) + text.slice(-REACH)) || holdsFailure(text);
}

function holdsFailure(text: string): boolean {
  const value = objectIn(text);
  const status = asText(firstOf(value, "status_code", "statusCode", "status"));
  return isNonEmpty(value.errors) || /^(fail(ed|ure)?|[45]\d\d)$/i.test(status) || HTTP_FAILURE.test(text);
}
