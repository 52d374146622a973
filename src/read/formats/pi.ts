// Reads the sessions of the pi coding agent. OpenClaw writes the same entries, either to files or to a database.

import { join } from "node:path";
import type { Call } from "../../core/call.js";
import { type CallResult, OK } from "../../core/outcome.js";
import { asText, dig, isObject, listAt, nameAt, parseJson, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder, PendingCall } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { type BackgroundProcesses, stillRunning } from "../helpers/processes.js";
import { exited, type Markers, resultByMarkers, toExitCode, unflaggedResult } from "../helpers/results.js";
import { resultByStatus } from "../helpers/statuses.js";
import { flaggedFailure } from "../helpers/text-rule.js";
import { textOf } from "../helpers/wrapping.js";
import type { Query } from "../input/database.js";
import type { RecordPosition } from "../input/parsed-item.js";

export const PI_MARKERS: Markers = [
  ["args", /^Validation failed for tool/],
  ["denied", /^Tool execution was blocked/],
  ["cancelled", /^(Operation aborted|Skipped due to queued user message)|Command aborted$/],
];
/**
 * The tools that come with pi. OpenClaw adds many more, but does not always flag their failures, so the text rule
 * judges those.
 */
const BUILT_IN_TOOLS = new Set([
  "bash",
  "exec",
  "process",
  "read",
  "write",
  "edit",
  "apply_patch",
  "grep",
  "find",
  "ls",
  "codemode",
]);

const PI_EXIT = /\(?Command exited with code (\d+)\)?$/;
/**
 * Matches OpenClaw's notice `Exec failed (a1b2c3d4, code 1) :: output`. It has only the first eight characters of the
 * process's id.
 */
const EXIT_NOTICE = /Exec (?:completed|failed) \(([\w-]+), code (-?\d+)\)(?: :: (.*))?/g;
const HANDLE_LENGTH = 8;

function resultOf(
  { toolName, content, isError, details }: Record<string, unknown>,
  processes: BackgroundProcesses,
): CallResult {
  const text = textOf(content).trim();
  const status = dig(details, "status");
  const process = nameAt(details, "sessionId")?.slice(0, HANDLE_LENGTH);
  const exit = toExitCode(dig(details, "exitCode"));

  // OpenClaw's `process` tool checks on a command that `exec` left running.
  if (toolName === "process" && exit !== undefined) {
    processes.update(process, { exit, output: asText(dig(details, "aggregated")) });
    return OK;
  }
  if (toolName === "exec" && status === "running" && process) return stillRunning(process);
  // OpenClaw does not always set the flag.
  const failed = isError === true || status === "error";
  const code = exit ?? (failed ? Number(PI_EXIT.exec(text.slice(-40))?.[1]) : 0);
  if (code) return exited(code, text.replace(PI_EXIT, "").trimEnd());
  if (failed) return resultByMarkers(PI_MARKERS, text) ?? flaggedFailure(text);
  return unflaggedResult(text);
}

/**
 * The result of a call that was made from inside one of pi's scripts. The log has no text for one that succeeded, so
 * `output` is our best guess at it.
 */
function nestedResult({ status, error }: Record<string, unknown>, output: string): CallResult {
  return (
    resultByMarkers(PI_MARKERS, asText(error)) ?? resultByStatus(status, asText(error), () => unflaggedResult(output))
  );
}

class PiReader implements FormatReader {
  private conversation: string;
  private directory: string | undefined;
  private model: string | undefined;
  private turn = 0;
  private batch = 0;
  private readonly callIds = new Set<unknown>();
  /** OpenClaw hides some tools behind a gateway tool named `tool_call`. These are its unanswered calls, by id. */
  private readonly gateways = new Map<unknown, Call | undefined>();

  constructor(private readonly log: CallBuilder) {
    this.conversation = log.summary.file;
  }

  read(entry: unknown, { line }: RecordPosition): void {
    if (!isObject(entry)) return;
    if (entry.type === "session") {
      this.conversation = toName(entry.id) ?? this.conversation;
      this.directory = toName(entry.cwd);
    }
    const { message } = entry;
    if (entry.type !== "message" || !isObject(message)) return;
    if (message.role === "user") this.readUser(textOf(message.content));
    if (message.role === "assistant") {
      this.batch = this.log.recordNumber;
      this.model = toName(message.model);
    }
    const context = {
      line,
      conversation: this.conversation,
      directory: this.directory,
      turn: this.turn,
      batch: this.batch,
      time: parseTime(entry.timestamp),
      labels: { model: this.model },
      // A branch that is saved as a session of its own starts with copies of its parent's entries.
      repeats: { response: toName(entry.id ?? entry.timestamp) ?? `${this.log.recordNumber}` },
    };
    if (message.role === "toolResult") this.readResult(message, context);
    else if (nameAt(message, "customType")?.startsWith("openclaw.nested-tool"))
      this.readNested(Object(message.details), context);
    else for (const block of listAt(message, "content").filter(isObject)) this.readCall(block, context);
  }

  end(): void {
    if (this.log.processes.anyRunning) this.log.noteBlindSpot("background");
  }

  private readUser(text: string): void {
    this.turn++;
    for (const [, process, code, output] of text.matchAll(EXIT_NOTICE))
      this.log.processes.update(process, { exit: Number(code), output });
  }

  private readCall(block: Record<string, unknown>, context: EntryContext): void {
    if (block.type !== "toolCall") return;
    const wanted = block.name === "tool_call" ? nameAt(block.arguments, "id")?.split(":").at(-1) : undefined;
    const args = wanted ? dig(block.arguments, "args") : block.arguments;
    const call = this.log.addCall(block, { ...context, id: toName(block.id), tool: wanted ?? block.name, args });
    this.callIds.add(block.id);
    if (wanted) this.gateways.set(block.id, call);
  }

  private readResult(message: Record<string, unknown>, context: EntryContext): void {
    const { log } = this;
    const id = asText(message.toolCallId);
    // If the model calls a tool that does not exist, OpenClaw stores only the result.
    if (!this.callIds.has(message.toolCallId) && message.toolName)
      log.addCall(message, { ...context, id, tool: message.toolName });
    this.gateways.delete(id);
    log.addResult(message, id, resultOf(message, log.processes));
    const nested =
      dig(message, "nestedCalls", "calls") ?? (message.toolName === "codemode" && dig(message, "details", "calls"));
    const nodes = listAt(nested).filter(isObject);
    // A script that makes one call usually returns that call's result.
    const output =
      nodes.length === 1 ? (/^Script completed\n.*\nOutput:\s*([\s\S]*)/.exec(textOf(message.content))?.[1] ?? "") : "";
    for (const node of nodes) {
      const call = log.addCall(node, {
        ...context,
        id: toName(node.id),
        tool: node.name,
        args: node.arguments ?? node.args,
      });
      log.setResult(call, nestedResult(node, output));
    }
  }

  /**
   * When a gateway calls a tool, OpenClaw logs that inner call in an entry of its own. We count it in place of the
   * gateway's call.
   */
  private readNested(details: Record<string, unknown>, context: EntryContext): void {
    const { toolCallId, toolName, input, result, isError, parentToolCallId } = details;
    const labels = { ...context.labels, server: nameAt(result, "details", "mcpServer") };
    this.log.drop(this.gateways.get(parentToolCallId));
    const call = this.log.addCall(details, { ...context, labels, id: toName(toolCallId), tool: toolName, args: input });
    this.log.setResult(call, resultOf({ ...Object(result), toolName, isError }, this.log.processes));
  }
}

type EntryContext = Omit<PendingCall, "tool">;

function* entriesIn(query: Query): Iterable<unknown> {
  for (const row of query("select event_json, event_zstd from transcript_events order by session_id, seq"))
    yield parseJson(asText(row.event_json ?? row.event_zstd));
}

export const pi: LogFormat = {
  name: "pi",
  agentName: "pi or OpenClaw",
  shells: { bash: "posix", exec: "host" },
  isBuiltIn: (tool) => BUILT_IN_TOOLS.has(tool),
  logFolders(home, env) {
    // Each profile of OpenClaw has a folder of its own.
    const agents = join(env.OPENCLAW_STATE_DIR || join(env.OPENCLAW_HOME || home, ".openclaw*"), "agents", "*");
    return [
      env.PI_CODING_AGENT_SESSION_DIR || join(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"), "sessions"),
      join(agents, "sessions"),
      join(agents, "agent", "openclaw-agent.sqlite"),
    ];
  },
  database: { name: /^openclaw.*\.sqlite$/, recordsIn: entriesIn },
  otherFiles: /[\\/]sessions[\\/]sessions\.json$/,
  recognise(record) {
    const type = dig(record, "type");
    if (type === "session") return sureIf(nameAt(record, "id") && nameAt(record, "cwd"));
    return sureIf(type === "message" && dig(record, "message", "role") === "toolResult");
  },
  open: (log) => new PiReader(log),
};
