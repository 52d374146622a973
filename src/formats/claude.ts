// Claude Code: session transcripts, and `--output-format stream-json`.

import { join } from "node:path";
import type { Place } from "../input/found.js";
import type { Result } from "../model/call.js";
import { CANCELLED, DENIED } from "../model/call.js";
import { countUnreadable } from "../model/source.js";
import { dig, firstOf, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { sureIf } from "./format.js";
import type { Markers } from "./kit/results.js";
import { failure, marked, textOf, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

const NOT_A_PERSON = /^\s*(<local-command-|<bash-|<task-notification|\[Request interrupted)/;

/** How a flagged result starts. Newer versions also say it with a flag, which outranks these. */
export const CLAUDE_MARKERS: Markers = [
  ["args", /^InputValidationError/],
  ["denied", /^(The user doesn't want to|Permission for this|Permission to use|Hook PreToolUse|PreToolUse:\S+ hook)/],
  ["denied", /^(Claude requested permissions|This command requires approval)/],
  ["denied", /^(This Bash command contains multiple operations|.*was blocked\. For security)/],
  ["cancelled", /^(Sibling tool call errored|Cancelled: parallel tool call|\[Tool call )/],
  ["cancelled", /^(Exit code -?\d+\s+)?\[Request interrupted by user/],
  ["useful", /^Exit code -?\d/],
];

/** What Claude Code's own words say of a result that is flagged as an error. */
export function claudeMarked(message: string): Result | undefined {
  const result = marked(CLAUDE_MARKERS, message.replace(/^\s*(<tool_use_error>)?\s*/, ""));
  return result && { ...result, message };
}

/** The flags on a result's line that say that its call never ran. */
function notRun(entry: unknown, id: string): Result | undefined {
  const meta = listAt(entry, "tool_result_meta").find(
    (one) => (toName(firstOf(one, "id", "tool_use_id")) ?? id) === id,
  );
  const kind = nameAt(entry, "toolDenialKind") ?? nameAt(meta, "non_execution_kind");
  if (kind) return /interrupt|cancel/.test(kind) ? CANCELLED : DENIED;
  return dig(entry, "permissionDecision", "decision") === "reject" ? DENIED : undefined;
}

function resultOf(entry: unknown, block: Record<string, unknown>, id: string): Result {
  const text = textOf(block.content);
  if (!block.is_error) return notRun(entry, id) ?? unflagged(text);
  // Versions up to 2.0.5 do not mark a command's exit, so a validator's words may be what the command printed.
  return notRun(entry, id) ?? claudeMarked(text) ?? { ...failure(text), mayBeOutput: true };
}

/** What the line around a message says of it. */
interface Setting {
  line: number;
  conversation: string;
  directory: string | undefined;
}

class Transcript implements Reader {
  private readonly turns = new Map<string, number>();
  /** By session: where it began. */
  private readonly directories = new Map<string, string | undefined>();
  private runs = 0;

  constructor(private readonly log: Log) {}

  read(record: unknown, { line }: Place): void {
    if (!isObject(record)) return;
    if (record.type === "system" && record.subtype === "init") this.runs++;
    const session = toName(record.sessionId ?? record.session_id) ?? this.log.source.file;
    if (!this.directories.get(session)) this.directories.set(session, toName(record.cwd));
    // A subagent's lines are also embedded in its parent's.
    const embedded = record.type === "progress" ? dig(record, "data", "message") : undefined;
    const agent = embedded
      ? (nameAt(record, "data", "agentId") ?? record.parentToolUseID)
      : (record.agentId ?? record.parent_tool_use_id);
    const setting = {
      line,
      conversation: agent ? `${session}/${agent}` : session,
      directory: this.directories.get(session),
    };
    const entry = isObject(embedded) ? embedded : record;
    // These hold a call again, or in pieces.
    if (record.type === "stream_event") this.log.know(record);
    this.log.know(dig(record, "data", "normalizedMessages"));
    this.log.know(entry.toolUseResult ?? entry.tool_use_result);

    if (entry.type !== "assistant" && entry.type !== "user") return;
    if (!isObject(entry.message)) countUnreadable(this.log.source, line, '"message" has an unexpected type or value');
    else if (entry.type === "assistant") this.readCalls(entry, entry.message, setting);
    else this.readUser(entry, entry.message, setting);
  }

  private readCalls(
    entry: Record<string, unknown>,
    message: Record<string, unknown>,
    { line, conversation, directory }: Setting,
  ): void {
    for (const block of blocksOf(message, "tool_use")) {
      const response = toName(message.id);
      this.log.ask(block, {
        tool: block.name,
        args: block.input,
        id: toName(block.id),
        repeats: { response },
        line,
        conversation,
        // Each run of a stream starts with a prompt that the stream does not show.
        turn: this.runs + (this.turns.get(conversation) ?? 0),
        batch: response ?? this.log.record,
        time: parseTime(entry.timestamp),
        directory,
        labels: { model: toName(message.model) },
      });
    }
  }

  private readUser(entry: Record<string, unknown>, message: Record<string, unknown>, { conversation }: Setting): void {
    const blocks = blocksOf(message, "tool_result");
    for (const block of blocks) {
      const id = toName(block.tool_use_id);
      if (id) this.log.answer(block, id, resultOf(entry, block, id));
    }
    if (blocks.length > 0 || entry.isMeta || entry.isCompactSummary || NOT_A_PERSON.test(textOf(message.content)))
      return;
    this.turns.set(conversation, (this.turns.get(conversation) ?? 0) + 1);
  }
}

function blocksOf(message: unknown, type: string): Record<string, unknown>[] {
  return listAt(message, "content").filter((block): block is Record<string, unknown> => dig(block, "type") === type);
}

export const claude: Format = {
  name: "claude",
  homes: (home, env) => [
    join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
    join(home, ".config", "claude", "projects"),
  ],
  sidecars: /(\.meta|sessions-index)\.json$/,
  recognise(record) {
    const type = dig(record, "type");
    // A session that was only opened has nothing but these.
    if (type === "summary" || type === "file-history-snapshot") return "maybe";
    if (firstOf(record, "sessionId", "session_id") === undefined) return undefined;
    if (type === "system") return dig(record, "subtype") === "init" ? "sure" : undefined;
    if (type === "progress") return sureIf(dig(record, "data", "message"));
    return sureIf((type === "user" || type === "assistant") && dig(record, "message", "content") !== undefined);
  },
  open: (log) => new Transcript(log),
};
