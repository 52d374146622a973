// Claude Code: session transcripts, and `--output-format stream-json`.
import * as z from "zod";
import type { Call, Result } from "../../call.js";
import { bothEnds } from "../../excerpt.js";
import { anything, dig, label, labelAt, time, toolName } from "../fields.js";
import type { Format, Reader, Sink } from "../format.js";
import { failure, textOf, unflagged } from "../results.js";

const entry = z.object({
  sessionId: label,
  session_id: label,
  agentId: label,
  parent_tool_use_id: label,
  timestamp: time,
  isMeta: anything,
  isCompactSummary: anything,
  message: z.object({ id: label, model: label, content: z.union([z.string(), z.array(z.unknown())]) }),
});
const toolUse = z.object({ id: z.string(), name: toolName, input: anything });
const toolResult = z.object({ tool_use_id: z.string(), content: anything, is_error: z.boolean().nullish() });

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
  private readonly calls = new Map<string, { call: Call; fromMcp: boolean }>();
  /** A flagged result is kept as its text: its outcome depends on its call, which may come later. */
  private readonly results = new Map<string, Result | string>();
  private readonly turns = new Map<string, number>();
  private runs = 0;

  constructor(private readonly sink: Sink) {}

  record(value: unknown, line: number): void {
    const type = dig(value, "type");
    if (type === "system" && dig(value, "subtype") === "init") this.runs++;
    const fields = type === "user" || type === "assistant" ? this.sink.check(entry, value, line) : undefined;
    if (!fields) return;
    const session = fields.sessionId ?? fields.session_id ?? this.sink.file;
    const agent = fields.agentId ?? fields.parent_tool_use_id;
    const conversation = agent ? `${session}/${agent}` : session;
    if (type === "assistant") this.readCalls(fields, conversation, line);
    else this.readUser(fields, conversation, line);
  }

  end(): void {
    for (const [id, { call, fromMcp }] of this.calls) {
      const result = this.results.get(id);
      this.results.delete(id);
      this.sink.emit(Object.assign(call, typeof result === "string" ? flagged(result, fromMcp) : result));
    }
    this.sink.orphans(this.results.size);
  }

  private readCalls({ message, timestamp }: z.output<typeof entry>, conversation: string, line: number): void {
    // Each run of a stream starts with a prompt that the stream does not show.
    const turn = this.runs + (this.turns.get(conversation) ?? 0);
    const context = { line, conversation, turn, batch: message.id ?? line, time: timestamp, model: message.model };
    for (const block of blocksOf(message.content, "tool_use")) {
      const use = this.sink.check(toolUse, block, line);
      if (!use) continue;
      const call = this.sink.draft({ ...context, tool: use.name, args: use.input, id: use.id });
      this.calls.set(use.id, { call, fromMcp: use.name.startsWith("mcp__") });
    }
  }

  private readUser(fields: z.output<typeof entry>, conversation: string, line: number): void {
    const blocks = blocksOf(fields.message.content, "tool_result");
    for (const block of blocks) {
      const result = this.sink.check(toolResult, block, line);
      if (!result) continue;
      const text = textOf(result.content);
      this.results.set(result.tool_use_id, result.is_error ? bothEnds(text) : unflagged(this.sink, text));
    }
    if (blocks.length > 0 || fields.isMeta || fields.isCompactSummary) return;
    if (NOT_A_PERSON.test(textOf(fields.message.content))) return;
    this.turns.set(conversation, (this.turns.get(conversation) ?? 0) + 1);
  }
}

function blocksOf(content: string | unknown[], type: string): unknown[] {
  return typeof content === "string" ? [] : content.filter((block) => dig(block, "type") === type);
}

export const claude: Format = {
  name: "claude",
  recognise(record) {
    const type = dig(record, "type");
    if (!labelAt(record, "sessionId") && !labelAt(record, "session_id")) return false;
    if (type === "system") return dig(record, "subtype") === "init";
    return (type === "user" || type === "assistant") && dig(record, "message") !== undefined;
  },
  open: (sink) => new Transcript(sink),
};
