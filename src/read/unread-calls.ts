// Counts what looks like a tool call and was taken by no reader. It knows no format, so that it catches what the
// readers could not foresee: they only mark the parts and ids that they understood, and this visits the rest.

import { argsOf, type Call } from "../core/call.js";
import { NO_RESULT } from "../core/outcome.js";
import { shorten } from "../text/excerpt.js";
import { hashOfValue } from "../text/hash.js";
import { asText, firstOf, hasAnyKey, isObject, leavesOf, toName } from "../text/json.js";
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

const CALL_TYPE =
  /(tool|function)s?[\W_]?(call|use|invocation|request)|[_-]call$|command_?execution|(^|\.)file_?change$/i;
const RESULT_TYPE = /result|output|response|return/i;
/** These tell of a call that is logged elsewhere, or of one that the model's host ran. */
const NOTICE_TYPE = /progress|start|begin|delta|chunk|streaming|approval|permission|hook|system/i;
const HOSTED_TYPE = /(web|file|tool)_?search|code_interpreter|image_generation|server_tool|hosted_tool/i;
/** What stands under one of these keys is a call. */
const CALL_LIST_KEY = /^(tool|function)_?(calls?|uses?|requests|invocations?)$/i;
/** What stands under one of these is a tool's definition. */
const DEFINITION_KEYS = new Set(["tools", "tool_definitions", "dynamic_tools", "functions", "tool_choice"]);
/** A span's attribute that names a tool. */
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
  /** It has a call's id, type or outcome. A name and arguments alone may be a test set. */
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
  /** By id. A reader may still take a call with that id, which makes the suspect its echo. */
  private readonly possibleCalls = new Map<string, PossibleCall>();
  /** By id: parts that no reader took, and that name a call which had no result then. */
  private readonly possibleResults = new Map<string, PossibleCall & { call: Call }>();
  private readonly types = new Map<string, UnreadType & { sure: number }>();

  markUnderstood(part: unknown, id: string | undefined): void {
    if (typeof part === "object") this.knownParts.add(part);
    if (id !== undefined) this.knownIds.add(id);
  }

  expectExtras(): void {
    this.hasExtras = true;
  }

  watch(id: string, call: Call): void {
    this.unanswered.set(id, call);
    if (this.unanswered.size < this.nextCleanUpAt) return;
    for (const [key, { result }] of this.unanswered) if (result.outcome !== "noResult") this.unanswered.delete(key);
    this.nextCleanUpAt = 2 * this.unanswered.size + 200;
  }

  /** Call it for each record, after its reader. */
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

  /** In a file that is no log, only what is sure to be a call counts. */
  end(isLog: boolean): UnreadType[] {
    for (const [id, { type, line, sure }] of this.possibleCalls)
      if (!this.knownIds.has(id)) this.count(type, line, sure);
    for (const { call, type, line } of this.possibleResults.values())
      if (call.result === NO_RESULT) this.count(type, line);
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
    } else if (this.mayHoldCalls(part as Record<string, unknown>, key, line)) {
      for (const below in part) {
        const value = (part as Record<string, unknown>)[below];
        if (typeof value === "object" && !DEFINITION_KEYS.has(below)) this.visit(value, below, line, depth - 1);
      }
    }
  }

  /** Notes the part if it is a call or a result. If it is either, what it holds is its own business. */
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
    // A call's echo carries its id too, and is known by its arguments.
    const mayBeResult =
      callId === undefined
        ? RESULT_TYPE.test(type) || "result" in part
        : firstOf(part, ...ARGS_KEYS, "command") === undefined || "exit_code" in part || RESULT_TYPE.test(type);
    if (id !== undefined && call?.result === NO_RESULT && mayBeResult)
      this.possibleResults.set(id, { ...possible, call });
    if (!isCall || (this.hasExtras && !possible.sure)) return callId === undefined || !RESULT_TYPE.test(type);

    const named = isObject(part.function) ? part.function : part;
    const signature = signatureOf(firstOf(named, "name", ...TOOL_KEYS), argsOf({ args: firstOf(named, ...ARGS_KEYS) }));
    if (id === undefined && !this.knownIds.has(signature)) this.count(possible.type, line, possible.sure);
    else if (id !== undefined && !this.knownIds.has(id) && !this.possibleCalls.has(id))
      this.possibleCalls.set(id, possible);
    return false;
  }
}

/** A part may have the type, and the object inside it the call. */
function wrappedIdIn(part: Record<string, unknown>): string | undefined {
  return Object.values(part)
    .map((inner) => toName(firstOf(inner, ...CALL_ID_KEYS)))
    .find(Boolean);
}

/** A list of names or a counter tells of no single call: it has no key of one, and no object with text in it. */
function isSummary(part: Record<string, unknown>): boolean {
  const holdsText = (value: unknown): boolean => leavesOf(value, 4).some(([, leaf]) => typeof leaf === "string");
  const ofOneCall = firstOf(part, ...CALL_KEYS, ...ARGS_KEYS, "command", "function");
  return ofOneCall === undefined && !Object.values(part).some((value) => [value].flat().some(holdsText));
}

function looksLikeCall(
  part: Record<string, unknown>,
  type: string,
  key: string,
  callId: string | undefined,
): "sure" | "maybe" | undefined {
  if (CALL_LIST_KEY.test(key) || (CALL_TYPE.test(type) && !RESULT_TYPE.test(type)))
    return isSummary(part) ? undefined : "sure";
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
