import { join, resolve } from "node:path";
import type { Call } from "../../../core/call.js";
import { NO_RESULT } from "../../../core/outcome.js";
import { asText, dig, firstOf, nameAt, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import type { CallBuilder, PendingCall } from "../../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../../format.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { isExportedSession, sessionIn, sessionsInDatabase } from "./sessions.js";
import { isToolPart, type ToolCall, toolCallsIn } from "./tool-parts.js";

// Reads OpenCode's logs: its database, an exported session, and the lines of `opencode run --format json`. Versions
// 1 and 2 lay a session out differently, and sessions.ts reads both.

/** OpenCode does not mark an MCP tool in any way, so we list its own. */
const BUILT_IN_TOOLS = new Set([
  "bash",
  "shell",
  "read",
  "write",
  "edit",
  "multiedit",
  "patch",
  "apply_patch",
  "glob",
  "grep",
  "list",
  "task",
  "subagent",
  "todowrite",
  "todoread",
  "webfetch",
  "websearch",
  "codesearch",
  "skill",
  "lsp",
  "question",
  "batch",
  "execute",
  "plan_enter",
  "plan_exit",
]);

const isRunLine = (record: unknown): boolean => nameAt(record, "part", "sessionID") !== undefined;

export const opencode: LogFormat = {
  name: "opencode",
  agentName: "OpenCode",
  shells: { bash: "posix", shell: "host" },
  isBuiltIn: (tool) => BUILT_IN_TOOLS.has(tool),
  logFolders(home, env) {
    const data = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");
    return [env.OPENCODE_DB ? resolve(data, env.OPENCODE_DB) : join(data, "opencode*.db")];
  },
  database: {
    name: /^opencode.*\.db$/,
    recordsIn: sessionsInDatabase,
    alternative:
      "Or save a session and name that file: opencode session export SESSION > FILE (in version 1: opencode export)",
  },
  hasStderr: isRunLine,
  recognise: (record) => sureIf(isRunLine(record) || isExportedSession(record)),
  open: (log) => new SessionReader(log),
};

class SessionReader implements FormatReader {
  /** In the lines of a run, a part is written again each time that its state changes, and the last one counts. */
  private readonly latest = new Map<string, (Call | undefined)[]>();
  /** Each subagent is a session of its own, so we can tell if the log lacks one. */
  private readonly sessions = new Set<unknown>();
  private readonly subagents = new Set<unknown>();

  constructor(private readonly log: CallBuilder) {}

  read(record: unknown, { line }: RecordPosition): void {
    const part = dig(record, "part");
    if (!isToolPart(part)) {
      this.readSession(record, line);
      return;
    }
    const key = asText([part.sessionID, part.messageID, part.partID ?? part.id ?? part.callID]);
    this.log.markUnderstood(record);
    for (const call of this.latest.get(key) ?? []) this.log.drop(call);
    this.latest.set(key, this.addPart(part, { line, repeats: { response: toName(part.messageID), part: 0 } }));
  }

  end(): void {
    const lacksSubagent = [...this.subagents].some((session) => session && !this.sessions.has(session));
    if (lacksSubagent) this.log.noteBlindSpot("subagents");
  }

  private readSession(record: unknown, line: number): void {
    const { id: conversation = this.log.summary.file, parent, directory, messages } = sessionIn(record);
    this.sessions.add(conversation);
    let turn = 0;
    for (const [batch, message] of messages.entries()) {
      if (message.isFromUser) turn++;
      const labels = { model: message.model };
      const context = { line, conversation, parent, turn, batch, directory: directory ?? message.directory, labels };
      // Every part of an export is a separate call, whatever its id.
      for (const part of message.parts.filter(isToolPart)) {
        const response = toName(part.messageID) ?? `${conversation} ${batch}`;
        this.addPart(part, { ...context, repeats: { response, part: this.log.recordNumber } });
      }
    }
  }

  private addPart(part: Record<string, unknown>, context: Omit<PendingCall, "tool">): (Call | undefined)[] {
    return toolCallsIn(part).map((found) => this.addCall(part, found, context));
  }

  private addCall(
    part: Record<string, unknown>,
    found: ToolCall,
    context: Omit<PendingCall, "tool">,
  ): Call | undefined {
    const { id, tool, args, result, metadata, start } = found;
    if (tool === "task" || tool === "subagent") this.subagents.add(firstOf(metadata, "sessionId", "sessionID"));
    // `export --sanitize` removes a command's exit code.
    const lacksExit =
      (tool === "bash" || tool === "shell") && result.outcome === "ok" && dig(metadata, "redacted") !== undefined;
    if (lacksExit) this.log.noteBlindSpot("sanitized");

    const call = this.log.addCall(part, {
      ...context,
      // A fork gives its copy of a message a new id, but keeps the call's own id and its time.
      repeats: { ...context.repeats, response: toName(start) ?? context.repeats?.response },
      tool,
      args,
      id,
      conversation: toName(part.sessionID) ?? context.conversation,
      batch: toName(part.messageID) ?? context.batch,
      time: parseTime(start),
    });
    this.log.setResult(call, lacksExit ? NO_RESULT : result);
    return call;
  }
}
