// OpenTelemetry traces. A call is a tool span or, where the SDK wrote none, a mention in a model span's messages.

import { argsOf, type Call } from "../../../core/call.js";
import { isFailure, NO_RESULT } from "../../../core/outcome.js";
import { parseTime } from "../../../text/time.js";
import type { CallBuilder } from "../../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../../format.js";
import { inBatches, type TimedCall } from "../../helpers/overlap.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { signatureOf } from "../../unread-calls.js";
import { readMessages } from "../messages/dialects.js";
import { holdsSpans, readSpans, type Span } from "./spans.js";

/** What is kept of a span until the file ends: a parent comes after its children, often on a later line. */
interface SpanNode extends Pick<Span, "parentId" | "start" | "end" | "conversation" | "model" | "labels"> {
  toolCall?: { call: Call; callId: string | undefined; name: string };
}

/** A call as the model spans' messages show it. */
interface MentionedCall {
  call: Call;
  callId: string;
  /** Its tool and arguments. */
  signature: string;
  span: SpanNode;
  /** Seen in a model's reply. If not, it was only seen in a history, and may be from an earlier trace. */
  isInReply: boolean;
}

interface Trace {
  nodes: Map<string, SpanNode>;
  /** By call id. Where a history reuses an id, its later calls have a suffix. */
  mentions: Map<string, MentionedCall>;
}

const NANOSECONDS_IN_MS = 1e6;
/** Bounds the walk up a span's parents, which a damaged file can make a loop. */
const MAX_ANCESTORS = 200;

class TraceReader implements FormatReader {
  private readonly traces = new Map<string, Trace>();
  private hasAiSdkCalls = false;

  constructor(private readonly log: CallBuilder) {}

  read(value: unknown, { line }: RecordPosition): void {
    for (const span of readSpans(this.log, value, line)) {
      const { traceId, spanId, parentId, start, end, conversation, model, labels, toolCall } = span;
      const trace: Trace = this.traces.get(traceId) ?? { nodes: new Map(), mentions: new Map() };
      const node: SpanNode = { parentId, start, end, conversation, model, labels };
      const call = toolCall && this.create(span, toolCall.callId ?? spanId, toolCall.tool, toolCall.args, line);
      if (toolCall) this.log.setResult(call, toolCall.result);
      if (call) node.toolCall = { call, callId: toolCall?.callId, name: `${traceId}/${toolCall?.callId ?? spanId}` };
      this.hasAiSdkCalls ||= span.isFromAiSdk;
      trace.nodes.set(spanId, node);
      this.traces.set(traceId, trace);
      this.readMentions(trace, span, node, line);
    }
  }

  end(): void {
    const known = new Map<string, MentionedCall>();
    const ran = new Set<string | undefined>();
    const timed = [...this.traces].flatMap(([traceId, trace]) => {
      const spanned = callsWithSpans(trace);
      const unspanned = callsWithoutSpans(trace, spanned, known, ran);
      for (const { callId } of spanned) ran.add(callId);
      const place = contextFiller(traceId, trace);
      return [...spanned, ...unspanned].map(place);
    });
    for (const call of inBatches(timed)) this.log.emit(call);
    const hasMessages = [...this.traces.values()].some(({ mentions }) => mentions.size > 0);
    if (this.hasAiSdkCalls && !hasMessages) this.log.noteBlindSpot("toolSpans");
  }

  private create({ node, traceId }: Span, id: string, tool: unknown, args: unknown, line: number): Call | undefined {
    return this.log.create(node, { id, tool, args, line, repeats: { salt: traceId, part: 0 } });
  }

  private readMentions({ mentions }: Trace, span: Span, node: SpanNode, line: number): void {
    const [history, reply] = [span.history.flatMap(readMessages), span.reply.flatMap(readMessages)];
    // What came before the person last spoke belongs to an earlier trace.
    const turnStart = history.findLastIndex(({ role, content }) => role === "user" && content.length > 0) + 1;
    const uses = new Map<string | undefined, number>();
    const keyOf = (id: string | undefined): string => ((uses.get(id) ?? 1) > 1 ? `${id}\0${uses.get(id)}` : `${id}`);
    for (const [index, message] of [...history, ...reply].entries()) {
      if (index < turnStart) continue;
      const isInReply = index >= history.length;
      for (const { id: callId, name, args } of message.calls) {
        if (callId === undefined) continue;
        uses.set(callId, (uses.get(callId) ?? 0) + 1);
        const seen = mentions.get(keyOf(callId));
        const call = seen?.call ?? this.create(span, callId, name, args, line);
        if (!call || (seen && (seen.isInReply || !isInReply))) continue;
        mentions.set(keyOf(callId), {
          call,
          callId,
          signature: signatureOf(name, argsOf({ args })),
          span: node,
          isInReply,
        });
      }
      for (const { id, result } of message.results) {
        const call = mentions.get(keyOf(id))?.call;
        if (call?.result === NO_RESULT) this.log.setResult(call, result);
      }
    }
  }
}

/** A call, the span that shows where it was made, and when the model asked for it. */
interface LocatedCall extends TimedCall {
  span: SpanNode;
  callId: string | undefined;
}

function ancestors({ nodes }: Trace, node: SpanNode): SpanNode[] {
  const found: SpanNode[] = [];
  for (let up = nodes.get(node.parentId ?? ""); up && found.length < MAX_ANCESTORS; up = nodes.get(up.parentId ?? "")) {
    found.push(up);
  }
  return found;
}

/** One call can have an agent's span, an MCP client's and a server's, nested. It counts once, failed if any is. */
function callsWithSpans(trace: Trace): LocatedCall[] {
  return [...trace.nodes.values()].flatMap((span) => {
    if (!span.toolCall) return [];
    const { call, callId } = span.toolCall;
    let outermost: Call | undefined;
    for (const { toolCall } of ancestors(trace, span).filter((node) => node.toolCall)) {
      if (!toolCall || !((callId && toolCall.callId === callId) || isSameTool(toolCall.call.tool, call.tool))) break;
      outermost = toolCall.call;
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
    const requestedAt = mention?.isInReply && mention.span.start <= span.start ? mention.span.start : span.start;
    return outermost ? [] : [{ call, callId, span, start: requestedAt, end: span.end }];
  });
}

/** An agent may put the server's name before a tool's. */
function isSameTool(outer: string, inner: string): boolean {
  return outer === inner || (outer.endsWith(inner) && /[^a-z\d]/i.test(outer.charAt(outer.length - inner.length - 1)));
}

/** The AI SDK writes no span for bad arguments, broken JSON or an unknown tool: the very calls to be measured. */
function callsWithoutSpans(
  { mentions }: Trace,
  spanned: LocatedCall[],
  known: Map<string, MentionedCall>,
  ranEarlier: Set<string | undefined>,
): LocatedCall[] {
  const spans = new Map<string | undefined, number>();
  for (const { callId } of spanned) spans.set(callId, (spans.get(callId) ?? 0) + 1);
  // Where spans cannot be matched by id, only a call that validation rejected is sure to have none.
  const unmatched = new Set(spanned.filter(({ callId }) => !mentions.has(callId ?? "")).map(({ call }) => call.tool));
  // Where an id is reused, its spans are those of the calls that got past validation.
  const isRejected = ([, { call }]: [string, MentionedCall]): number => Number(call.result.outcome === "args");
  return [...mentions]
    .sort((a, b) => isRejected(a) - isRejected(b))
    .flatMap(([key, mention]) => {
      const { call, callId, signature, span, isInReply } = mention;
      const left = spans.get(callId) ?? 0;
      spans.set(callId, left - 1);
      const earlier = isInReply ? undefined : known.get(key);
      const isEarlier = earlier && (earlier.signature === signature || earlier.call.result === NO_RESULT);
      if (!isEarlier) known.set(key, mention);
      else if (earlier.call.result === NO_RESULT) earlier.call.result = call.result;
      if (isEarlier || left > 0 || (unmatched.has(call.tool) && call.result.outcome !== "args")) return [];
      if (!isInReply && ranEarlier.has(callId) && !earlier) return [];
      // A call that is only in a history was made just before that model span.
      const requestedAt = isInReply ? span.start : span.start - NANOSECONDS_IN_MS / 1000;
      return [{ call, callId, span, start: requestedAt, end: requestedAt }];
    });
}

/** Gives a call its conversation, turn, time and model, which other spans of the trace hold. */
function contextFiller(traceId: string, trace: Trace): (found: LocatedCall) => TimedCall {
  const nodes = [...trace.nodes.values()];
  const named = nodes.find((node) => node.conversation)?.conversation ?? traceId;
  const modelSpans = nodes.filter((node) => node.model).sort((a, b) => a.start - b.start);
  return (found) => {
    const { call, span } = found;
    const above = ancestors(trace, span);
    const conversation = [span, ...above].find((node) => node.conversation)?.conversation ?? named;
    // Calls under another tool's span are a subagent's, which has its own conversation.
    const subagent = above.find((node) => node.toolCall)?.toolCall?.name;
    call.conversation = subagent ? `${conversation}/${subagent}` : conversation;
    call.turn = traceId;
    call.time = span.start > 0 ? parseTime(span.start / NANOSECONDS_IN_MS) : undefined;
    call.labels = {
      ...call.labels,
      ...span.labels,
      model: span.model ?? modelAt(modelSpans, span.start),
    };
    return found;
  };
}

/** That of the last model span to start by then, or else of the first. They are in order. */
function modelAt(spans: SpanNode[], time: number): string | undefined {
  let [low, high] = [0, spans.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((spans[middle]?.start ?? 0) <= time) low = middle;
    else high = middle - 1;
  }
  return spans[low]?.model;
}

export const otlp: LogFormat = {
  name: "otlp",
  recognise: (record) => sureIf(holdsSpans(record)),
  open: (log) => new TraceReader(log),
};
