import { join } from "node:path";
import type { Place } from "../input/records.js";
import type { Call, Result } from "../model/call.js";
import { projectOf } from "../model/labels.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { failure, textOf, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

const NOT_A_PERSON = /^\s*(<local-command-|<bash-|<task-notification|\[Request interrupted)/;

/** How a flagged result starts. The first match decides. */
const MARKERS: [Result["outcome"], RegExp][] = [
  ["args", /^InputValidationError/],
  ["denied", /^(The user doesn't want to|Permission for this action was denied|Permission to use)/],
  ["denied", /^(Claude requested permissions|This command requires approval)/],
  ["denied", /^(This Bash command contains multiple operations|.*was blocked\. For security)/],
  ["cancelled", /^(Sibling tool call errored|Cancelled: parallel tool call)/],
  ["cancelled", /^(Exit code -?\d+\s+)?\[Request interrupted by user/],
  ["useful", /^Exit code -?\d/],
];

/** Only an MCP tool's text can be a validator's. From any other tool it may be a command's own output. */
function flagged(message: string, fromMcp: boolean): Result {
  const text = message.replace(/^\s*(<tool_use_error>)?\s*/, "");
  const marked = MARKERS.find(([, marker]) => marker.test(text));
  if (marked) return { outcome: marked[0], message };
  return fromMcp ? failure(message) : { outcome: "error", message };
}

class Transcript implements Reader {
  private readonly calls = new Map<string, Call | undefined>();
  private readonly turns = new Map<string, number>();
  /** By session: that of the directory where it began. */
  private readonly projects = new Map<string, string | undefined>();
  private runs = 0;

  constructor(private readonly log: Log) {}

  read(entry: unknown, { line }: Place): void {
    const type = dig(entry, "type");
    if (type === "system" && dig(entry, "subtype") === "init") this.runs++;
    if ((type === "user" || type === "assistant") && !isObject(dig(entry, "message"))) {
      this.log.unreadable(line, '"message" has an unexpected type or value');
      return;
    }
    const session = toName(firstOf(entry, "sessionId", "session_id")) ?? this.log.source.file;
    if (!this.projects.get(session)) this.projects.set(session, projectOf(nameAt(entry, "cwd")));
    const agent = toName(firstOf(entry, "agentId", "parent_tool_use_id"));
    const conversation = agent ? `${session}/${agent}` : session;
    if (type === "assistant") this.readCalls(entry, conversation, this.projects.get(session), line);
    else if (type === "user") this.readUser(entry, conversation);
  }

  private readCalls(entry: unknown, conversation: string, project: string | undefined, line: number): void {
    // Each run of a stream starts with a prompt that the stream does not show.
    const turn = this.runs + (this.turns.get(conversation) ?? 0);
    const batch = nameAt(entry, "message", "id") ?? line;
    const labels = { model: nameAt(entry, "message", "model"), project };
    const context = { line, conversation, turn, batch, time: parseTime(dig(entry, "timestamp")), labels };
    for (const { id, name, input } of blocksOf(entry, "tool_use")) {
      if (this.calls.has(asText(id))) continue;
      this.calls.set(asText(id), this.log.ask({ ...context, tool: name, args: input, id: toName(id) }, asText(id)));
    }
  }

  private readUser(entry: unknown, conversation: string): void {
    const blocks = blocksOf(entry, "tool_result");
    for (const { tool_use_id, content, is_error } of blocks) {
      const [id, text] = [asText(tool_use_id), textOf(content)];
      const call = this.calls.get(id);
      const result = is_error ? flagged(text, call?.tool.startsWith("mcp__") ?? false) : unflagged(text);
      if (call) this.log.settle(call, result);
      else this.log.answer(id, result);
    }
    if (blocks.length > 0 || dig(entry, "isMeta") || dig(entry, "isCompactSummary")) return;
    if (NOT_A_PERSON.test(textOf(dig(entry, "message", "content")))) return;
    this.turns.set(conversation, (this.turns.get(conversation) ?? 0) + 1);
  }
}

function blocksOf(entry: unknown, type: string): Record<string, unknown>[] {
  return listAt(entry, "message", "content")
    .filter(isObject)
    .filter((block) => block.type === type);
}

export const claude: Format = {
  name: "claude",
  homes: (home, env) => [
    join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
    join(home, ".config", "claude", "projects"),
  ],
  recognise(record) {
    const type = dig(record, "type");
    if (!nameAt(record, "sessionId") && !nameAt(record, "session_id")) return false;
    if (type === "system") return dig(record, "subtype") === "init";
    return (type === "user" || type === "assistant") && dig(record, "message") !== undefined;
  },
  open: (log) => new Transcript(log),
};
