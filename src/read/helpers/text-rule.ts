import { type CallResult, isFailure } from "../../core/outcome.js";
import { asText, dig, firstOf, isNonEmpty, isObject, parseJson, toName } from "../../text/json.js";
import {
  denied,
  exited,
  failedAs,
  failedWith,
  type Markers,
  resultByMarkers,
  succeeded,
  toExitCode,
} from "./results.js";
import { layersOf, PYTHON_RESULT } from "./wrapping.js";

// The text rule decides from a result's text whether the call failed. We need it because most real servers return
// their errors as ordinary text, and many clients drop the flag when there is one.
//
// The rule looks at how a result starts, and never for a word somewhere inside it, because most results that
// mention an error did not fail. docs/formats.md shows the same rule as a table, with examples that the tests run.

/** Each test is tried in this order, on the text and then on what is inside each of its wrappers. */
const TESTS: ((text: string) => CallResult | undefined)[] = [
  byFrameworkMessage,
  byJsonKeys,
  byExitCodeInText,
  byOpeningWords,
];

/**
 * Judges a result that its log does not mark as failed. A failure that rests on the text alone has `byText` set,
 * unless one of `okPatterns` takes it back.
 */
export function applyTextRule(whole: string, okPatterns: RegExp[]): CallResult {
  const layers = layersOf(whole);
  if (layers.some(holdsErrorFlag)) return flaggedFailure(layers.at(-1) ?? whole);

  const result = resultInLayers(layers);
  if (result && result.outcome !== "ok" && !isFailure(result.outcome)) return result;
  if (okPatterns.some((pattern) => [whole, ...layers].some((text) => pattern.test(text)))) return succeeded(whole);
  if (result && result.outcome !== "ok") return { ...result, byText: true };
  return { ...succeeded(whole), looksFailed: !result && layers.some(isSuspect) };
}

/** A result that its log marks as failed. The text decides only what kind of failure it is. */
export function flaggedFailure(text: string): CallResult {
  const result = resultInLayers(layersOf(text));
  return result && result.outcome !== "ok" ? result : failedWith(text);
}

function resultInLayers(layers: string[]): CallResult | undefined {
  for (const text of layers) {
    for (const test of TESTS) {
      const result = test(text);
      if (result) return result;
    }
  }
  return undefined;
}

/**
 * Finds a flag that has become part of the text: MCP's `isError` in JSON or as Python prints it, or a `<tool_error>`
 * tag.
 */
function holdsErrorFlag(text: string): boolean {
  if (text.startsWith("<tool_error>")) return true;
  if (PYTHON_RESULT.test(text)) return /\bis_?error=True\)?$/i.test(text.slice(-20));
  return text.includes('"isError"') && objectIn(text).isError === true;
}

/** The fixed messages of agent frameworks and MCP SDKs. */
export const FRAMEWORK_MARKERS: Markers = [
  [
    "args",
    /^(An error occurred while parsing tool arguments|Error validating tool|Invalid input for tool|AI_InvalidToolInputError)/,
  ],
  ["args", /^(Error invoking tool|The tool execution failed[\s\S]{0,60}Missing value for required parameter)/],
  [
    "denied",
    /^(Tool execution was not approved|Tool call execution denied|The user denied this operation|The tool call was denied)/,
  ],
  ["denied", /^(User rejected the tool call|\{"error": ?"This tool call is rejected)/],
  ["cancelled", /^(\{"error": ?"This tool call requires confirmation|Tool not executed)/],
  [
    "error",
    /^(MCP error -\d+:|(Input|Output) validation error|Error (calling|running) tool|Tool \S+ not found in agent)/,
  ],
  [
    "error",
    /^(Error executing tool|An error occurred while running the tool|Invalid tool_call:|The tool execution failed)/,
  ],
  [
    "error",
    /^(Unknown tool|Model tried to call unavailable tool|AI_NoSuchToolError|Tool '[^']+' (not found|timed out))/,
  ],
];

function byFrameworkMessage(text: string): CallResult | undefined {
  // Pydantic AI is the only one that puts its words at the end.
  return text.endsWith("Fix the errors and try again.") ? failedWith(text) : resultByMarkers(FRAMEWORK_MARKERS, text);
}

/** Matches every key that `byJsonKeys` and `isSuspect` look at. Most results have none, and so need not be parsed. */
const OUTCOME_KEY =
  /"(?:errors?|isError|validationErrors|success|ok|denied|status|status_code|statusCode|exit_code|exitCode|returncode)"/;

function objectIn(text: string): Record<string, unknown> {
  const value = text.startsWith("{") && OUTCOME_KEY.test(text) ? parseJson(text) : undefined;
  return isObject(value) ? value : {};
}

function byJsonKeys(text: string): CallResult | undefined {
  const value = objectIn(text);
  if (value.denied === true || value.status === "denied") return denied(text);
  if (isNonEmpty(value.validationErrors)) return failedAs("args", asText(value.message) || text);
  const saysNo = value.isError === true || value.status === "error" || value.success === false || value.ok === false;
  if (saysNo || isNonEmpty(value.error)) return failedWith(text);

  const exit = toExitCode(firstOf(value, "exit_code", "exitCode", "returncode"));
  if (exit !== undefined) return exited(exit, [value.output, value.stdout, value.stderr].map(asText).join("\n").trim());

  const isErrorBody =
    isNonEmpty(value.message) && [value.status, value.status_code, value.statusCode].some(isErrorStatus);
  return isErrorBody || Object.entries(value).some(isFailedInnerResult) ? failedWith(text) : undefined;
}

function isErrorStatus(status: unknown): boolean {
  return /^[45]\d\d$/.test(toName(status) ?? "");
}

/** Finds `"execution_result": {"error": "…"}`. Under any other key, such as `last_run`, an error may be just data. */
function isFailedInnerResult([key, inner]: [string, unknown]): boolean {
  const error = dig(inner, "error");
  return /(?:result|response)$/i.test(key) && typeof error === "string" && error.trim() !== "";
}

/** Matches the first line of a result from Claude Code, Codex, Roo or mini-swe-agent, such as `Exit code: 2`. */
const EXIT_AT_START =
  /^(?:Exit code:? |Command executed in terminal[^\n]*?Exit code: |<returncode>)(-?\d+)(?:<\/returncode>|$)/;
/** Matches OpenHands' `[Command finished with exit code 2]`, which other notes may follow. */
const EXIT_AT_END = /\[(?:Command finished|The command completed) with exit code (\d+)\.?\]/;
/** Matches a last line such as `Command completed with return code: 2`. */
const RETURN_CODE_AT_END = /(?:^|\n)[^\n]*\breturn code: (-?\d+)\.?$/i;
/**
 * Matches `Return code: 2` as the first line, or under a heading. Anywhere else, it may be part of a file that the
 * tool shows.
 */
const RETURN_CODE_LINE = /(?:^|(?:^|\n)[=#*-]{2}[^\n]*\n)Return code: (-?\d+)\r?(?:\n|$)/;
/** How many characters we look at, at each end of a text. */
const REACH = 300;

/** If a result gives a command's exit code, that decides, whatever the command printed. */
function byExitCodeInText(text: string): CallResult | undefined {
  const [firstLine = ""] = text.slice(0, REACH).split(/\r?\n/, 1);
  const atStart = EXIT_AT_START.exec(firstLine);
  if (atStart) return exited(Number(atStart[1]), text.slice(firstLine.length + 1));

  const end = text.slice(-REACH);
  const atEnd = EXIT_AT_END.exec(end) ?? RETURN_CODE_AT_END.exec(end);
  if (atEnd) return exited(Number(atEnd[1]), text.slice(0, text.length - end.length + atEnd.index).trimEnd());

  const line = text.includes("Return code: ") ? RETURN_CODE_LINE.exec(text) : null;
  return line ? exited(Number(line[1]), text.replace(RETURN_CODE_LINE, "\n").trim()) : undefined;
}

/** A longer result that starts like an error is more likely a document about errors. */
const MAX_ERROR_LENGTH = 2000;
/** Matches `Failed to fetch…` and `Error 404`, but not the file names `error-context.md` and `error.log`. */
const OPENING =
  /^(?:error|failed|failure|unable to|could not|couldn['’]t|cannot|can['’]t|(?:access|permission) denied)(?![\w-]|[./]\w)/i;
/**
 * Matches `Failed: 0, Passed: 31` and `Error rate: 2%`, where the word only labels a number that is not an HTTP
 * status.
 */
const LABELS_A_COUNT =
  /^\w+(?: (?!code|status)\w+)? ?[:=] ?(?:0\b|(?![45]\d\d\b)\d[\d.]*%?(?: ?[,;|/(\n]|$| of | \w+:))/i;
/** Matches `Tool call timed out` within the first five words, but not `0 requests timed out`. */
const TIMED_OUT = /^(?!no |0 |[{[#])(?:\S+ ){0,3}timed out\b/i;

function byOpeningWords(text: string): CallResult | undefined {
  if (LABELS_A_COUNT.test(text)) return undefined;
  if (text.startsWith("Error:")) return failedWith(text);
  if (text.length > MAX_ERROR_LENGTH) return undefined;
  const isInvalid = /^invalid(?![\w-]|[./]\w)/i.test(text) && !text.includes("\n");
  return OPENING.test(text) || isInvalid || TIMED_OUT.test(text) ? failedWith(text) : undefined;
}

/** Matches a text that starts `Traceback`, `ValueError:` or `HTTP 503`. */
const SUSPECT_OPENING =
  /^\W{0,3}(?:traceback\b|[\w.]*(?:Error|Exception):|(?:HTTP(?:\/[\d.]+)?|status(?: code)?):? [45]\d\d\b)/i;

/** Matches a short result such as `Frame F007 not found`, `Lookup failed.` or FastAPI's `{"detail":"Not Found"}`. */
const SUSPECT_LINE = /^(?:[^\n{]{1,120} (?:not found|does not exist)\.?$|\w+ failed\b|\{\s*"detail":\s*"[^"]*"\s*\}$)/i;

/** These are too often a tool's report about something else to count as failures, but they are worth a warning. */
function isSuspect(text: string): boolean {
  const value = objectIn(text);
  const status = firstOf(value, "status_code", "statusCode", "status");
  const start = text.slice(0, REACH);
  const saysFailed = isErrorStatus(status) || /^fail(?:ed|ure)?$/i.test(toName(status) ?? "");
  return saysFailed || isNonEmpty(value.errors) || SUSPECT_OPENING.test(start) || SUSPECT_LINE.test(start);
}
