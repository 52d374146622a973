// A safety net: it counts whatever looks like a tool call but was not read. Log formats change, and without this a new
// kind of record would silently vanish from the rate.
//
// It knows nothing about any format. The readers mark the parts and ids that they understood, and it searches the rest.

import { argsOf, type Call } from "../core/call.js";
import { NO_RESULT } from "../core/outcome.js";
import { shorten } from "../text/excerpt.js";
import { hashOfValue } from "../text/hash.js";
import { asText, dig, firstOf, hasAnyKey, isObject, leavesOf, parseJson, toName } from "../text/json.js";
import { memoised } from "../text/memo.js";
import type { UnreadType } from "./summary.js";

const TYPE_KEYS = ["type", "part_kind", "kind", "run_type", "event", "method"];
const TOOL_KEYS = ["tool", "tool_name", "toolName", "function_name"];
const ARGS_KEYS = ["arguments", "args", "input", "inputs"];
const OUTCOME_KEYS = ["ok", "success", "status", "is_error", "isError", "error", "exit_code", "result", "state"];
const CALL_ID_KEYS = [
  "call_id",
  "callId",
  "callID",
  "tool_call_id",
  "toolCallId",
  "tool_use_id",
  "toolUseId",
  "toolUseID",
  "tool_id",
];

const CALL_KEYS = new Set([...TOOL_KEYS, ...CALL_ID_KEYS, "id", "name", "key", "status"]);

/** Matches types such as `tool_call`, `function-use`, `local_shell_call` and `command_execution`. */

/** Each key that we look at, by its name in lower case without underscores. */
const USUAL_SPELLING = new Map(
  [...CALL_KEYS, ...TYPE_KEYS, ...ARGS_KEYS, ...OUTCOME_KEYS].map((key) => [
    key.toLowerCase().replaceAll("_", ""),
    key,
  ]),
);
const CAPITALISED = { has: (key: string): boolean => key.charCodeAt(0) <= 90 && key.charCodeAt(0) >= 65 };

/** Loggers in C# and Go write `Tool` and `ToolName`, and spreadsheets write `TOOL`. */
function withUsualSpelling(part: Record<string, unknown>): Record<string, unknown> {
  if (!hasAnyKey(part, CAPITALISED)) return part;
  const entries = Object.entries(part).map(([key, value]) => [
    USUAL_SPELLING.get(key.toLowerCase().replaceAll("_", "")) ?? key,
    value,
  ]);
  return Object.fromEntries(entries);
}

const CALL_TYPE =
  /(tool|function)s?[\W_]?(call|use|invocation|request)|[_-]call$|command_?execution|(^|\.)file_?change$/i;
const RESULT_TYPE = /result|output|response|return/i;
/** A record of such a type, as in `tool_call_delta`, only gives news of a call that is logged elsewhere. */
const NOTICE_TYPE = /progress|start|begin|delta|chunk|streaming|approval|permission|hook|system/i;
/** A call such as `web_search_call` is run by the model's provider, so it is not one of the user's tools. */
const HOSTED_TYPE = /(web|file|tool)_?search|code_interpreter|image_generation|server_tool|hosted_tool/i;
/** Anything under a key such as `tool_calls` is a call. */
const CALL_LIST_KEY = /^(tool|function)_?(calls?|uses?|requests|invocations?)$/i;
/** Anything under one of these keys is the definition of a tool, and not a call. */
const DEFINITION_KEYS = new Set(["tools", "tool_definitions", "dynamic_tools", "functions", "tool_choice"]);
/** Matches a span's attribute that names a tool, such as `gen_ai.tool.name`. */
const TOOL_ATTRIBUTE = /(^|\.)tool(call)?[._]name$/i;

const classifyType = memoised((type) => ({
  isHosted: HOSTED_TYPE.test(type),
  isNotice: NOTICE_TYPE.test(type),
  isCallType: CALL_TYPE.test(type),
}));

const MAX_DEPTH = 14;
const MAX_TYPES = 20;

interface PossibleCall {
  type: string;
  line: number;
  /** It has a call's id, type or outcome. Something with only a name and arguments might be part of a test set. */
  sure: boolean;
}

/** Stands in for the id of a call that has none. */
export function signatureOf(tool: unknown, args: unknown): string {
  return `${asText(tool)} ${hashOfValue(args)}`;
}

export class UnreadCalls {
  private readonly knownParts = new Set<unknown>();
  private readonly knownIds = new Set<string>();
  private readonly unanswered = new Map<string, Call>();
  private nextCleanUpAt = 1000;
  private hasExtras = false;
  /**
   * Suspected calls, by id. If a reader later takes a call with that id, the suspect was only another mention of it.
   */
  private readonly possibleCalls = new Map<string, PossibleCall>();
  /**
   * Suspected results, by id. Each is a part that no reader took, and that names a call which had no result at the
   * time.
   */
  private readonly possibleResults = new Map<string, PossibleCall & { call: Call }>();
  private readonly types = new Map<string, UnreadType & { sure: number }>();

  markUnderstood(part: unknown, id: string | undefined): void {
    if (typeof part === "object") this.knownParts.add(part);
    if (id !== undefined) this.knownIds.add(id);
  }

  expectExtras(): void {
    this.hasExtras = true;
  }

  /** Remembers a call, so that we notice if something that looks like its result goes unread. */
  watch(id: string, call: Call): void {
    this.unanswered.set(id, call);
    if (this.unanswered.size < this.nextCleanUpAt) return;
    for (const [key, { result }] of this.unanswered) if (result.outcome !== "noResult") this.unanswered.delete(key);
    this.nextCleanUpAt = 2 * this.unanswered.size + 200;
  }

  /** Searches one record. Call this after the format has read it. */
  search(record: unknown, line: number): void {
    this.visit(record, "", line, MAX_DEPTH);
    if (this.knownParts.size > 0) this.knownParts.clear();
    this.hasExtras = false;
  }

  count(type: string, line: number, sure: boolean = true): void {
    const name = this.types.has(type) || this.types.size < MAX_TYPES ? type : "other types";
    const found = this.types.get(name) ?? { type: name, count: 0, sure: 0, line };
    this.types.set(name, { ...found, count: found.count + 1, sure: found.sure + Number(sure) });
  }

  /** Returns what was unread. In a file that is not a log, we count only what is certainly a call. */
  end(isLog: boolean): UnreadType[] {
    for (const [id, { type, line, sure }] of this.possibleCalls) {
      if (!this.knownIds.has(id)) this.count(type, line, sure);
    }
    for (const { call, type, line } of this.possibleResults.values()) {
      if (call.result === NO_RESULT) this.count(type, line);
    }
    const types = [...this.types.values()].map(({ type, line, count, sure }) => ({
      type,
      line,
      count: isLog ? count : sure,
    }));
    return types.filter(({ count }) => count > 0);
  }

  private visit(part: unknown, key: string, line: number, depth: number): void {
    if (typeof part !== "object" || part === null || depth === 0 || this.knownParts.has(part)) return;
    if (Array.isArray(part)) {
      for (const item of part) this.visit(item, key, line, depth - 1);
    } else if (this.mayHoldCalls(withUsualSpelling(part as Record<string, unknown>), key, line)) {
      for (const below in part) {
        const value = (part as Record<string, unknown>)[below];
        if (typeof value === "object" && !DEFINITION_KEYS.has(below)) this.visit(value, below, line, depth - 1);
        else if (typeof value === "string" && value.startsWith("[") && CALL_LIST_KEY.test(below))
          this.visitText(value, below, line);
      }
    }
  }

  /** Searches a list of calls that is held as text. If the text is not even JSON, we count it as one call. */
  private visitText(text: string, key: string, line: number): void {
    const list = parseJson(text);
    if (list !== undefined) this.visit(list, key, line, MAX_DEPTH);
    else if (/^\[\s*(?:\{|\w+\()/.test(text)) this.count(key, line);
  }

  /**
   * Notes the part if it is a call or a result. Returns whether to search inside it, which we do only if it is neither.
   */
  private mayHoldCalls(part: Record<string, unknown>, key: string, line: number): boolean {
    const type = toName(part.type ?? firstOf(part, ...TYPE_KEYS)) ?? "";
    const { isHosted, isNotice, isCallType } = classifyType(type);
    if (isHosted) return false;
    if (isNotice || !(isCallType || hasAnyKey(part, CALL_KEYS) || CALL_LIST_KEY.test(key))) return true;
    const callId = toName(firstOf(part, ...CALL_ID_KEYS)) ?? (isCallType ? wrappedIdIn(part) : undefined);
    const id = callId ?? toName(part.id);
    const call = id === undefined ? undefined : this.unanswered.get(id);
    const isCall = looksLikeCall(part, type, key, callId);
    const possible = { type: shorten(type || key || "record", 60), line, sure: isCall === "sure" };
    // Another mention of the call has the same id as its result would. We tell them apart by whether it has arguments.
    const mayBeResult =
      callId === undefined
        ? RESULT_TYPE.test(type) || "result" in part
        : firstOf(part, ...ARGS_KEYS, "command") === undefined || "exit_code" in part || RESULT_TYPE.test(type);
    if (id !== undefined && call?.result === NO_RESULT && mayBeResult)
      this.possibleResults.set(id, { ...possible, call });
    if (!isCall || (this.hasExtras && !possible.sure)) return callId === undefined || !RESULT_TYPE.test(type);

    // It is a call. We count it unless a reader has taken one with the same id or, without an id, the same name and
    // arguments.
    const named = isObject(part.function) ? part.function : part;
    const signature = signatureOf(firstOf(named, "name", ...TOOL_KEYS), argsOf({ args: firstOf(named, ...ARGS_KEYS) }));
    if (id === undefined && !this.knownIds.has(signature)) this.count(possible.type, line, possible.sure);
    else if (id !== undefined && !this.knownIds.has(id) && !this.possibleCalls.has(id))
      this.possibleCalls.set(id, possible);
    return false;
  }
}

/** Sometimes the outer object has the type, and an object inside it has the call's id. */
function wrappedIdIn(part: Record<string, unknown>): string | undefined {
  return Object.values(part)
    .map((inner) => toName(firstOf(inner, ...CALL_ID_KEYS)))
    .find(Boolean);
}

/**
 * Whether this is a mere counter or list of names, such as `"tool_calls": {"total": 3}`. That has none of a call's
 * keys, and no object with text in it.
 */
function isSummary(part: Record<string, unknown>): boolean {
  const holdsText = (value: unknown): boolean => leavesOf(value, 4).some(([, leaf]) => typeof leaf === "string");
  const ofOneCall = firstOf(part, ...CALL_KEYS, ...ARGS_KEYS, "command", "function");
  return (
    ofOneCall === undefined &&
    !Object.entries(part).some(([key, value]) => !DEFINITION_KEYS.has(key) && [value].flat().some(holdsText))
  );
}

/** A definition has a schema where a call has its arguments. */
function isDefinition(part: Record<string, unknown>): boolean {
  const named = isObject(part.function) ? part.function : part;
  const schema = firstOf(named, "parameters", "input_schema", "inputSchema");
  return (
    dig(schema, "type") === "object" &&
    isObject(dig(schema, "properties") ?? {}) &&
    firstOf(named, ...ARGS_KEYS) === undefined
  );
}

function looksLikeCall(
  part: Record<string, unknown>,
  type: string,
  key: string,
  callId: string | undefined,
): "sure" | "maybe" | undefined {
  if (CALL_LIST_KEY.test(key) || (CALL_TYPE.test(type) && !RESULT_TYPE.test(type)))
    return isSummary(part) || isDefinition(part) ? undefined : "sure";
  if (typeof part.key === "string" && TOOL_ATTRIBUTE.test(part.key)) return "sure";
  if ("command" in part && firstOf(part, "exit_code", "exitCode") !== undefined && "id" in part) return "sure";
  if (key === "item" && "status" in part && !("content" in part)) return "sure";
  const namesTool = typeof firstOf(part, ...TOOL_KEYS) === "string";
  if (!namesTool && typeof part.name !== "string") return undefined;
  const args = firstOf(part, ...ARGS_KEYS);
  const hasArgs = isObject(args) || typeof args === "string";
  const hasOutcome = firstOf(part, ...OUTCOME_KEYS) !== undefined;
  if ((namesTool || /^tool$/i.test(type)) && (callId !== undefined || hasOutcome)) return "sure";
  if (/^tool$/i.test(type) && hasArgs) return "sure";
  if (!hasArgs) return undefined;
  return callId !== undefined || hasOutcome ? "sure" : "maybe";
}
