// OpenTelemetry traces. A call is a tool span or, where the SDK wrote none, a mention in a model span's messages.

import type { Place } from "../../input/records.js";
import type { Call } from "../../model/call.js";
import { isFailure, NO_RESULT } from "../../model/call.js";
import { parseTime } from "../../text/time.js";
import type { Format, Reader } from "../format.js";
import type { Timed } from "../kit/overlap.js";
import { inBatches } from "../kit/overlap.js";
import type { Log } from "../log.js";
import type { Message } from "../messages/dialects.js";
import { readMessage, resultOfMessage } from "../messages/dialects.js";
import type { Span } from "./spans.js";
import { isEnvelope, readSpans } from "./spans.js";

/** What is kept of a span until the file ends: a parent comes after its children, often on a later line. */
interface Node extends Pick<Span, "parentId" | "start" | "end" | "conversation" | "model" | "labels"> {
  use?: { call: Call; callId: string | undefined };
}

interface Mention {
  call: Call;
  span: Node;
  /** Seen in a model's reply. If not, it was only seen in a history, and may be from an earlier trace. */
  made: boolean;
}

interface Trace {
  nodes: Map<string, Node>;
  /** By call id. */
  mentions: Map<string, Mention>;
}

const NANOSECONDS_IN_MS = 1e6;
/** Bounds the walk up a span's parents, which a damaged file can make a loop. */
const MAX_ANCESTORS = 200;

class Traces implements Reader {
  private readonly traces = new Map<string, Trace>();

  constructor(private readonly log: Log) {}

  read(value: unknown, { line }: Place): void {
    for (const span of readSpans(this.log, value, line)) {
      const { traceId, spanId, parentId, start, end, conversation, model, labels, use } = span;
      const trace: Trace = this.traces.get(traceId) ?? { nodes: new Map(), mentions: new Map() };
      const node: Node = { parentId, start, end, conversation, model, labels };
      if (use) {
        const call = this.log.create({
          tool: use.tool,
          args: use.args,
          line,
          id: `${traceId}/${use.callId ?? spanId}`,
        });
        if (call) this.log.settle(call, use.result);
        if (call) node.use = { call, callId: use.callId };
      }
      trace.nodes.set(spanId, node);
      this.traces.set(traceId, trace);
      this.readMentions(trace, span, node, line);
    }
  }

  end(): void {
    const known = new Map<string, Call>();
    const timed = [...this.traces].flatMap(([traceId, trace]) => {
      const spanned = spannedCalls(trace);
      const unspanned = unspannedCalls(trace, spanned, known);
      const place = placer(traceId, trace);
      return [...spanned, ...unspanned].map(place);
    });
    for (const call of inBatches(timed)) this.log.emit(call);
  }

  private readMentions({ mentions }: Trace, span: Span, node: Node, line: number): void {
    const read = (list: unknown[]): Message[] => list.flatMap((value) => readMessage(value) ?? []);
    const [history, reply] = [read(span.history), read(span.reply)];
    // What came before the person last spoke belongs to an earlier trace.
    const turnStart = history.findLastIndex(({ role, said }) => role === "user" && said.length > 0) + 1;
    for (const message of [...history.slice(turnStart), ...reply]) {
      const made = reply.includes(message);
      for (const { id, name, args } of message.calls) {
        if (id === undefined) continue;
        const seen = mentions.get(id);
        const call = seen?.call ?? this.log.create({ tool: name, args, line, id: `${span.traceId}/${id}` });
        if (call && (!seen || (made && !seen.made))) mentions.set(id, { call, span: node, made });
      }
      for (const result of message.results) {
        const call = mentions.get(result.id ?? "")?.call;
        if (call?.result === NO_RESULT) this.log.settle(call, resultOfMessage(result));
      }
    }
  }
}

/** A call, the span that shows where it was made, and when the model asked for it. */
interface Found extends Timed {
  span: Node;
  callId: string | undefined;
}

function ancestors({ nodes }: Trace, node: Node): Node[] {
  const found: Node[] = [];
  for (let up = nodes.get(node.parentId ?? ""); up && found.length < MAX_ANCESTORS; up = nodes.get(up.parentId ?? "")) {
    found.push(up);
  }
  return found;
}

/** One call can have an agent's span, an MCP client's and a server's, nested. It counts once, failed if any is. */
function spannedCalls(trace: Trace): Found[] {
  return [...trace.nodes.values()].flatMap((span) => {
    if (!span.use) return [];
    const { call, callId } = span.use;
    let outermost: Call | undefined;
    for (const { use } of ancestors(trace, span).filter((node) => node.use)) {
      if (!use || !((callId && use.callId === callId) || isSameTool(use.call.tool, call.tool))) break;
      outermost = use.call;
    }
    if (
      outermost &&
      isFailure(call.result.outcome) &&
      (outermost.result.outcome === "ok" || !outermost.result.message)
    ) {
      outermost.result = { ...call.result, byText: outermost.result.byText };
    }
    // Calls that one reply asked for are a batch, even if they ran one after the other.
    const mention = trace.mentions.get(callId ?? "");
    const asked = mention?.made && mention.span.start <= span.start ? mention.span.start : span.start;
    return outermost ? [] : [{ call, callId, span, start: asked, end: span.end }];
  });
}

/** An agent may put the server's name before a tool's. */
function isSameTool(outer: string, inner: string): boolean {
  return outer === inner || (outer.endsWith(inner) && /[^a-z\d]/i.test(outer.charAt(outer.length - inner.length - 1)));
}

/** The AI SDK writes no span for bad arguments, broken JSON or an unknown tool: the very calls to be measured. */
function unspannedCalls({ mentions }: Trace, spanned: Found[], known: Map<string, Call>): Found[] {
  const spannedIds = new Set(spanned.map(({ callId }) => callId));
  // Where spans cannot be matched by id, only a call that validation rejected is sure to have none.
  const unmatched = new Set(spanned.filter(({ callId }) => !mentions.has(callId ?? "")).map(({ call }) => call.tool));
  for (const { callId, call } of spanned) if (callId) known.set(callId, call);
  return [...mentions].flatMap(([callId, { call, span, made }]) => {
    if (spannedIds.has(callId) || (unmatched.has(call.tool) && call.result.outcome !== "args")) return [];
    const earlier = made ? undefined : known.get(callId);
    if (earlier?.result === NO_RESULT) earlier.result = call.result;
    if (earlier) return [];
    known.set(callId, call);
    // A call that is only in a history was made just before that model span.
    const asked = made ? span.start : span.start - NANOSECONDS_IN_MS / 1000;
    return [{ call, callId, span, start: asked, end: asked }];
  });
}

/** Gives a call its conversation, turn, time and model, which other spans of the trace hold. */
function placer(traceId: string, trace: Trace): (found: Found) => Timed {
  const nodes = [...trace.nodes.values()];
  const named = nodes.find((node) => node.conversation)?.conversation ?? traceId;
  const modelSpans = nodes.filter((node) => node.model).sort((a, b) => a.start - b.start);
  return (found) => {
    const { call, span } = found;
    const above = ancestors(trace, span);
    const conversation = [span, ...above].find((node) => node.conversation)?.conversation ?? named;
    // Calls under another tool's span are a subagent's, which has its own conversation.
    const subagent = above.find((node) => node.use)?.use?.call.id;
    call.conversation = subagent ? `${conversation}/${subagent}` : conversation;
    call.turn = traceId;
    call.time = span.start > 0 ? parseTime(span.start / NANOSECONDS_IN_MS) : undefined;
    call.labels = {
      ...call.labels,
      ...span.labels,
      model: span.model ?? (modelSpans.findLast((node) => node.start <= span.start) ?? modelSpans[0])?.model,
    };
    return found;
  };
}

export const otlp: Format = { name: "otlp", recognise: isEnvelope, open: (log) => new Traces(log) };
