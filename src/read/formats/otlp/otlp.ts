// Reads OpenTelemetry traces. A call is usually a tool span. If the SDK wrote none, we find the call in the messages of
// a model span.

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

/**
 * What we keep of each span until the file ends. We must wait, because a parent is written after its children, often on
 * a later line.
 */
interface SpanNode extends Pick<Span, "parentId" | "start" | "end" | "conversation" | "model" | "labels"> {
  toolCall?: { call: Call; callId: string | undefined; name: string };
}

/** A call that we found in the messages of a model span. */
interface MentionedCall {
  call: Call;
  callId: string;
  /** Its tool and arguments. */
  signature: string;
  span: SpanNode;
  /** We saw the call in a model's reply. A call that is only in a history may come from an earlier trace. */
  isInReply: boolean;
}

interface Trace {
  nodes: Map<string, SpanNode>;
  /** By call id. If a history reuses an id, the later calls get a suffix. */
  mentions: Map<string, MentionedCall>;
}

const NANOSECONDS_IN_MS = 1e6;
/** A damaged file can make a span its own ancestor, so we climb no further than this. */
const MAX_ANCESTORS = 200;

class TraceReader implements FormatReader {
  private readonly traces = new Map<string, Trace>();
  /**
   * Calls that wait for an approval or an outside result, by call id. A later span with that id takes the call's place.
   */
  private readonly deferred = new Map<string | undefined, Call>();
  private readonly resumed = new Set<Call | undefined>();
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
      if (call && toolCall?.callId !== undefined) {
        this.resumed.add(this.deferred.get(toolCall.callId));
        if (toolCall.result === NO_RESULT) this.deferred.set(toolCall.callId, call);
      }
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
    for (const call of inBatches(timed.filter(({ call }) => !this.resumed.has(call)))) this.log.emit(call);
    const hasMessages = [...this.traces.values()].some(({ mentions }) => mentions.size > 0);
    if (this.hasAiSdkCalls && !hasMessages) this.log.noteBlindSpot("toolSpans");
  }

  private create({ node, traceId }: Span, id: string, tool: unknown, args: unknown, line: number): Call | undefined {
    return this.log.create(node, { id, tool, args, line, repeats: { salt: traceId, part: 0 } });
  }

  private readMentions({ mentions }: Trace, span: Span, node: SpanNode, line: number): void {
    const [history, reply] = [span.history.flatMap(readMessages), span.reply.flatMap(readMessages)];
    // Everything before the user last spoke belongs to an earlier trace.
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

/** A call together with the span that shows where it was made. Its `start` is when the model asked for it. */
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

/**
 * One call can have nested spans from the agent, the MCP client and the server. We count only the outermost, and it has
 * failed if any of them has.
 */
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
      outermost.result = call.result;
    }
    // Calls that one reply asked for are a batch, even if they ran one after the other.
    const mention = trace.mentions.get(callId ?? "");
    const requestedAt = mention?.isInReply && mention.span.start <= span.start ? mention.span.start : span.start;
    return outermost ? [] : [{ call, callId, span, start: requestedAt, end: span.end }];
  });
}

/** An agent may put the server's name in front of a tool's, as in `github_search` for `search`. */
function isSameTool(outer: string, inner: string): boolean {
  return outer === inner || (outer.endsWith(inner) && /[^a-z\d]/i.test(outer.charAt(outer.length - inner.length - 1)));
}

/**
 * Finds the calls that have no span. The AI SDK writes none for bad arguments, broken JSON or an unknown tool, and
 * those are just the calls that we want to measure.
 *
 * `known` and `ranEarlier` hold the calls of earlier traces, which a later history repeats.
 */
function callsWithoutSpans(
  { mentions }: Trace,
  spanned: LocatedCall[],
  known: Map<string, MentionedCall>,
  ranEarlier: Set<string | undefined>,
): LocatedCall[] {
  const spans = new Map<string | undefined, number>();
  for (const { callId } of spanned) spans.set(callId, (spans.get(callId) ?? 0) + 1);
  // If a tool's spans cannot be matched by id, the only calls that we know to have no span are those that validation
  // rejected.
  const unmatched = new Set(spanned.filter(({ callId }) => !mentions.has(callId ?? "")).map(({ call }) => call.tool));
  // If an id is reused, its spans belong to the calls that passed validation, so those claim them first.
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
      // A call that appears only in a history was made just before that model span started.
      const requestedAt = isInReply ? span.start : span.start - NANOSECONDS_IN_MS / 1000;
      return [{ call, callId, span, start: requestedAt, end: requestedAt }];
    });
}

/**
 * Returns a function that gives a call its conversation, turn, time and model, which it finds in the other spans of the
 * trace.
 */
function contextFiller(traceId: string, trace: Trace): (found: LocatedCall) => TimedCall {
  const nodes = [...trace.nodes.values()];
  const named = nodes.find((node) => node.conversation)?.conversation ?? traceId;
  const modelSpans = nodes.filter((node) => node.model).sort((a, b) => a.start - b.start);
  return (found) => {
    const { call, span } = found;
    const above = ancestors(trace, span);
    const conversation = [span, ...above].find((node) => node.conversation)?.conversation ?? named;
    // A call inside another tool's span was made by a subagent, which has a conversation of its own.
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

/**
 * Returns the model of the last span that had started by `time`, or else of the first span. The spans must be sorted by
 * their start.
 */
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
