// Reads Claude Code's session transcripts, and the output of `--output-format stream-json`.

import { join } from "node:path";
import { CANCELLED, type CallResult, isFailure } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import {
  exitInSummary,
  readTaskNotifications,
  stillRunning,
  taggedIn,
  updateFromStatus,
} from "../helpers/processes.js";
import {
  denied,
  failedWith,
  type Markers,
  resultByMarkers,
  unflaggedResult,
  withExitCode,
} from "../helpers/results.js";
import { textOf } from "../helpers/wrapping.js";
import type { RecordPosition } from "../input/parsed-item.js";
import { countUnreadable } from "../summary.js";

const NOTICES = new Set<unknown>(["progress", "attachment", "queue-operation"]);
/** Claude Code writes some lines in the user's name. They start like this, and do not begin a new turn. */
const NOT_A_PERSON = /^\s*(<local-command-|<bash-|<task-notification|\[Request interrupted)/;

/**
 * The words with which Claude Code starts an error result. Newer versions also set a flag for a call that never ran,
 * and then we go by the flag.
 */
export const CLAUDE_MARKERS: Markers = [
  ["args", /^InputValidationError/],
  ["denied", /^(The user doesn't want to|Permission for this|Permission to use|Hook PreToolUse|PreToolUse:\S+ hook)/],
  ["denied", /^(Claude requested permissions|This command requires approval)/],
  ["denied", /^(This Bash command contains multiple operations|.*was blocked\. For security)/],
  ["denied", /^This session is isolated in the worktree/],
  ["cancelled", /^(Sibling tool call errored|Cancelled: parallel tool call|\[Tool call )/],
  ["cancelled", /^(Exit code -?\d+\s+)?\[Request interrupted by user/],
  ["useful", /^Exit code -?\d/],
];

/** Reads a result that is flagged as an error, if it starts with one of Claude Code's own messages. */
export function claudeErrorResult(message: string): CallResult | undefined {
  const result = resultByMarkers(CLAUDE_MARKERS, message.replace(/^\s*(<tool_use_error>)?\s*/, ""));
  return result && withExitCode({ ...result, message });
}

/** Returns a result if the flags on the line say that the call never ran. */
function resultIfNotRun(entry: unknown, id: string, text: string): CallResult | undefined {
  const meta = listAt(entry, "tool_result_meta").find(
    (one) => (toName(firstOf(one, "id", "tool_use_id")) ?? id) === id,
  );
  const kind = nameAt(entry, "toolDenialKind") ?? nameAt(meta, "non_execution_kind");
  if (kind) return /interrupt|cancel/.test(kind) ? CANCELLED : denied(text);
  return dig(entry, "permissionDecision", "decision") === "reject" ? denied(text) : undefined;
}

/**
 * Matches `Command running in background with ID: b1x`. A command goes to the background if it is told to, or if it
 * outruns its timeout.
 */
const IN_BACKGROUND = /^Command [^\n]{0,100}background (?:with |\()ID: ([\w-]+)/;

export function claudeResult(text: string, isError: boolean): CallResult {
  // Versions up to 2.0.5 do not give a command's exit code, so text that reads like a validator's may be the command's
  // output.
  if (isError) return claudeErrorResult(text) ?? { ...failedWith(text), mayBeOutput: true };
  const task = IN_BACKGROUND.exec(text)?.[1];
  return task ? stillRunning(task) : unflaggedResult(text);
}

/**
 * Other agents write transcripts in Claude Code's layout. A dialect says how one of them words its results and names
 * its calls.
 */
export interface TranscriptDialect {
  resultOf(text: string, isError: boolean, tool: string | undefined): CallResult;
  callOf(name: unknown, input: unknown): { tool: unknown; args: unknown };
  /**
   * Whether all calls of one model response share a message id. If not, a batch lasts until the next line that is not
   * the model's.
   */
  idsNameResponses: boolean;
}

const CLAUDE: TranscriptDialect = {
  resultOf: claudeResult,
  callOf: (tool, args) => ({ tool, args }),
  idsNameResponses: true,
};

/** What we know about a message from the line that it is on. */
interface LineContext {
  line: number;
  conversation: string;
  parent: string | undefined;
  directory: string | undefined;
}

export class TranscriptReader implements FormatReader {
  private readonly turns = new Map<string, number>();
  /** The folder in which each session began. */
  private readonly directories = new Map<string, string | undefined>();
  /** The tool of each unanswered call, by the call's id. */
  private readonly tools = new Map<unknown, string | undefined>();
  /**
   * The texts of the failures in this run of a stream, by call id. The run's last line may say that some were refusals.
   */
  private readonly failuresInRun = new Map<string, string>();
  private runs = 0;
  private userLines = 0;

  constructor(
    private readonly log: CallBuilder,
    private readonly dialect: TranscriptDialect,
  ) {}

  /**
   * We claim these lines at once. They make up most of some transcripts, and no other format has them, so asking each
   * format would waste time.
   */
  continuesWith(record: unknown): boolean {
    return isObject(record) && NOTICES.has(record.type) && record.sessionId !== undefined;
  }

  read(record: unknown, { line }: RecordPosition): void {
    if (!isObject(record)) return;
    if (record.type === "system" && record.subtype === "init") this.runs++;
    if (record.type === "result") this.readDenials(record);
    const session = toName(record.sessionId ?? record.session_id) ?? this.log.summary.file;
    if (!this.directories.get(session)) this.directories.set(session, toName(record.cwd));
    // A subagent's lines also appear inside `progress` lines of its parent.
    const embedded = record.type === "progress" ? dig(record, "data", "message") : undefined;
    const agent = embedded
      ? (nameAt(record, "data", "agentId") ?? record.parentToolUseID)
      : (record.agentId ?? record.parent_tool_use_id);
    const context = {
      line,
      conversation: agent ? `${session}/${agent}` : session,
      parent: agent ? session : undefined,
      directory: this.directories.get(session),
    };
    const entry = isObject(embedded) ? embedded : record;
    // These parts repeat a call, whole or in pieces.
    if (record.type === "stream_event") this.log.markUnderstood(record);
    this.log.markUnderstood(dig(record, "data", "normalizedMessages"));
    this.log.markUnderstood(entry.toolUseResult ?? entry.tool_use_result);
    this.readNotice(entry);

    if (entry.type !== "assistant" && entry.type !== "user") return;
    if (!isObject(entry.message)) countUnreadable(this.log.summary, line, '"message" has an unexpected type or value');
    else if (entry.type === "assistant") this.readCalls(entry, entry.message, context);
    else this.readUser(entry, entry.message, context);
  }

  /**
   * Looks for news that a background command has ended. A stream has a line of its own for that, and a transcript has a
   * text that is queued for the model.
   */
  private readNotice(entry: Record<string, unknown>): void {
    const { processes } = this.log;
    if (!processes.anyRunning) return;
    if (entry.subtype === "task_notification")
      processes.update(
        toName(entry.task_id),
        updateFromStatus(toName(entry.status), exitInSummary(toName(entry.summary))),
      );
    const content =
      entry.type === "user" ? dig(entry, "message", "content") : (entry.content ?? dig(entry, "attachment", "prompt"));
    readTaskNotifications(processes, textOf(content));
  }

  /**
   * A program that uses the Agent SDK refuses a call in its own words, so only this list shows that it was a refusal.
   */
  private readDenials(record: Record<string, unknown>): void {
    for (const denial of listAt(record, "permission_denials")) {
      const id = asText(dig(denial, "tool_use_id"));
      const text = this.failuresInRun.get(id);
      if (text !== undefined) this.log.addResult(denial, id, denied(text));
    }
    this.failuresInRun.clear();
    this.log.holdAllCalls(false);
  }

  /** Reads the result of `TaskOutput` or `BashOutput`, the tools that check on a background command. */
  private readPoll(entry: Record<string, unknown>, text: string): void {
    const tag = (name: string): string | undefined => taggedIn(text, name);
    const task = tag("task_id") ?? nameAt(entry, "toolUseResult", "shellId");
    const output = ["output", "stdout", "stderr"].flatMap((name) => tag(name) ?? []).join("\n");
    this.log.processes.update(task, { ...updateFromStatus(tag("status"), tag("exit_code")), output });
  }

  private readCalls(
    entry: Record<string, unknown>,
    message: Record<string, unknown>,
    { line, conversation, parent, directory }: LineContext,
  ): void {
    for (const block of blocksOf(message, "tool_use")) {
      const response = toName(message.id);
      const { tool, args } = this.dialect.callOf(block.name, block.input);
      this.tools.set(block.id, toName(tool));
      this.log.addCall(block, {
        tool,
        args,
        id: toName(block.id),
        repeats: { response },
        line,
        conversation,
        parent,
        // Each run of a stream starts with a prompt that the stream does not show.
        turn: this.runs + (this.turns.get(conversation) ?? 0),
        batch: this.dialect.idsNameResponses ? (response ?? this.log.recordNumber) : this.userLines,
        time: parseTime(entry.timestamp),
        directory,
        cwd: toName(entry.cwd),
        labels: { model: toName(message.model) },
      });
    }
  }

  private readUser(
    entry: Record<string, unknown>,
    message: Record<string, unknown>,
    { conversation }: LineContext,
  ): void {
    this.userLines++;
    const blocks = blocksOf(message, "tool_result");
    for (const block of blocks) {
      const id = toName(block.tool_use_id);
      const text = textOf(block.content);
      if (!id) continue;
      const tool = this.tools.get(id);
      this.tools.delete(id);
      if (tool === "TaskOutput" || tool === "BashOutput") this.readPoll(entry, text);
      const result = resultIfNotRun(entry, id, text) ?? this.dialect.resultOf(text, Boolean(block.is_error), tool);
      // Claude Code does not flag exit code 1 from `find`, `grep` and the like, but the command may have printed an
      // error.
      const isSoftExit =
        result.outcome === "ok" && dig(entry.toolUseResult ?? entry.tool_use_result, "returnCodeInterpretation");
      this.log.addResult(block, id, isSoftExit ? { ...result, lacksExit: true } : result);
      if (entry.session_id !== undefined && isFailure(result.outcome) && result.outcome !== "useful") {
        this.failuresInRun.set(id, keepBothEnds(text));
        this.log.holdAllCalls(true);
      }
    }
    if (blocks.length > 0 || entry.isMeta || entry.isCompactSummary) return;
    const isFromPerson = !NOT_A_PERSON.test(textOf(message.content));
    if (isFromPerson) this.turns.set(conversation, (this.turns.get(conversation) ?? 0) + 1);
  }
}

function blocksOf(message: unknown, type: string): Record<string, unknown>[] {
  return listAt(message, "content").filter((block): block is Record<string, unknown> => dig(block, "type") === type);
}

export function isClaudeTool(tool: string): boolean {
  return !tool.startsWith("mcp__");
}

export const claude: LogFormat = {
  name: "claude",
  agentName: "Claude Code",
  shells: { Bash: "posix", PowerShell: "powershell" },
  isBuiltIn: isClaudeTool,
  logFolders(home, env) {
    const config = env.XDG_CONFIG_HOME || join(home, ".config");
    // Claude Desktop keeps its sessions with the application data, which is in a different place on each system.
    const appData = [
      join(home, "Library", "Application Support"),
      env.APPDATA || join(home, "AppData", "Roaming"),
      config,
    ];
    return [
      join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
      join(config, "claude", "projects"),
      ...appData.map((folder) => join(folder, "Claude", "local-agent-mode-sessions")),
    ];
  },
  otherFiles: /(\.meta|sessions-index)\.json$|[\\/]local-agent-mode-sessions[\\/].*\.json$/,
  recognise(record) {
    const type = dig(record, "type");
    // A session that was opened but never used has nothing but these lines.
    if (type === "summary" || type === "file-history-snapshot") return "maybe";
    if (firstOf(record, "sessionId", "session_id") === undefined) return undefined;
    if (type === "system") return dig(record, "subtype") === "init" ? "sure" : undefined;
    if (type === "progress") return sureIf(dig(record, "data", "message"));
    return sureIf((type === "user" || type === "assistant") && dig(record, "message", "content") !== undefined);
  },
  open: (log) => new TranscriptReader(log, CLAUDE),
};
