// OpenTelemetry traces. A call is a tool span or, where the SDK wrote none, a mention in a model span's messages.

import type { Call } from "../../../core/call.js";
import { argsOf, isFailure, NO_RESULT } from "../../../core/call.js";
import { parseTime } from "../../../text/time.js";
import type { Log } from "../../call-builder.js";
import type { Format, Reader } from "../../format.js";
import { sureIf } from "../../format.js";
import type { Timed } from "../../helpers/overlap.js";
import { inBatches } from "../../helpers/overlap.js";
import type { Place } from "../../input/found.js";
import { signatureOf } from "../../unread-calls.js";
import { readMessages } from "../messages/dialects.js";
import type { Span } from "./spans.js";
import { holdsSpans, readSpans } from "./spans.js";

/** What is kept of a span until the file ends: a parent comes after its children, often on a later line. */
interface Node extends Pick<Span, "parentId" | "start" | "end" | "conversation" | "model" | "labels"> {
  use?: { call: Call; callId: string | undefined; name: string };
}

/** A call as the model spans' messages show it. */
interface Mention {
  call: Call;
  callId: string;
  /** Its tool and arguments. */
  signature: string;
  span: Node;
  /** Seen in a model's reply. If not, it was only seen in a history, and may be from an earlier trace. */
  made: boolean;
}

interface Trace {
  nodes: Map<string, Node>;
  /** By call id. Where a history reuses an id, its later calls have a suffix. */
  mentions: Map<string, Mention>;
}

const NANOSECONDS_IN_MS = 1e6;
/** Bounds the walk up a span's parents, which a damaged file can make a loop. */
const MAX_ANCESTORS = 200;

class Traces implements Reader {
  private readonly traces = new Map<string, Trace>();
  private hasAiSdkCalls = false;

  constructor(private readonly log: Log) {}

  read(value: unknown, { line }: Place): void {
    for (const span of readSpans(this.log, value, line)) {
      const { traceId, spanId, parentId, start, end, conversation, model, labels, use } = span;
      const trace: Trace = this.traces.get(traceId) ?? { nodes: new Map(), mentions: new Map() };
      const node: Node = { parentId, start, end, conversation, model, labels };
      const call = use && this.create(span, use.callId ?? spanId, use.tool, use.args, line);
      if (use) this.log.settle(call, use.result);
      if (call) node.use = { call, callId: use?.callId, name: `${traceId}/${use?.callId ?? spanId}` };
      this.hasAiSdkCalls ||= span.isFromAiSdk;
      trace.nodes.set(spanId, node);
      this.traces.set(traceId, trace);
      this.readMentions(trace, span, node, line);
    }
  }

  end(): void {
    const known = new Map<string, Mention>();
    const ran = new Set<string | undefined>();
    const timed = [...this.traces].flatMap(([traceId, trace]) => {
      const spanned = spannedCalls(trace);
      const unspanned = unspannedCalls(trace, spanned, known, ran);
      for (const { callId } of spanned) ran.add(callId);
      const place = placer(traceId, trace);
      return [...spanned, ...unspanned].map(place);
    });
    for (const call of inBatches(timed)) this.log.emit(call);
    const hasMessages = [...this.traces.values()].some(({ mentions }) => mentions.size > 0);
    if (this.hasAiSdkCalls && !hasMessages) this.log.cannotShow("toolSpans");
  }

  private create({ node, traceId }: Span, id: string, tool: unknown, args: unknown, line: number): Call | undefined {
    return this.log.create(node, { id, tool, args, line, repeats: { salt: traceId, part: 0 } });
  }

  private readMentions({ mentions }: Trace, span: Span, node: Node, line: number): void {
    const [history, reply] = [span.history.flatMap(readMessages), span.reply.flatMap(readMessages)];
    // What came before the person last spoke belongs to an earlier trace.
    const turnStart = history.findLastIndex(({ role, said }) => role === "user" && said.length > 0) + 1;
    const uses = new Map<string | undefined, number>();
    const keyOf = (id: string | undefined): string => ((uses.get(id) ?? 1) > 1 ? `${id}\0${uses.get(id)}` : `${id}`);
    for (const [index, message] of [...history, ...reply].entries()) {
      if (index < turnStart) continue;
      const made = index >= history.length;
      for (const { id: callId, name, args } of message.calls) {
        if (callId === undefined) continue;
        uses.set(callId, (uses.get(callId) ?? 0) + 1);
        const seen = mentions.get(keyOf(callId));
        const call = seen?.call ?? this.create(span, callId, name, args, line);
        if (!call || (seen && (seen.made || !made))) continue;
        mentions.set(keyOf(callId), { call, callId, signature: signatureOf(name, argsOf({ args })), span: node, made });
      }
      for (const { id, result } of message.results) {
        const call = mentions.get(keyOf(id))?.call;
        if (call?.result === NO_RESULT) this.log.settle(call, result);
      }
    }
  }
}

/** A call, the span that shows where it was made, and when the model asked for it. */
interface Placed extends Timed {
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
function spannedCalls(trace: Trace): Placed[] {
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
function unspannedCalls(
  { mentions }: Trace,
  spanned: Placed[],
  known: Map<string, Mention>,
  ranEarlier: Set<string | undefined>,
): Placed[] {
  const spans = new Map<string | undefined, number>();
  for (const { callId } of spanned) spans.set(callId, (spans.get(callId) ?? 0) + 1);
  // Where spans cannot be matched by id, only a call that validation rejected is sure to have none.
  const unmatched = new Set(spanned.filter(({ callId }) => !mentions.has(callId ?? "")).map(({ call }) => call.tool));
  // Where an id is reused, its spans are those of the calls that got past validation.
  const isRejected = ([, { call }]: [string, Mention]): number => Number(call.result.outcome === "args");
  return [...mentions]
    .sort((a, b) => isRejected(a) - isRejected(b))
    .flatMap(([key, mention]) => {
      const { call, callId, signature, span, made } = mention;
      const left = spans.get(callId) ?? 0;
      spans.set(callId, left - 1);
      const earlier = made ? undefined : known.get(key);
      const isEarlier = earlier && (earlier.signature === signature || earlier.call.result === NO_RESULT);
      if (!isEarlier) known.set(key, mention);
      else if (earlier.call.result === NO_RESULT) earlier.call.result = call.result;
      if (isEarlier || left > 0 || (unmatched.has(call.tool) && call.result.outcome !== "args")) return [];
      if (!made && ranEarlier.has(callId) && !earlier) return [];
      // A call that is only in a history was made just before that model span.
      const asked = made ? span.start : span.start - NANOSECONDS_IN_MS / 1000;
      return [{ call, callId, span, start: asked, end: asked }];
    });
}

/** Gives a call its conversation, turn, time and model, which other spans of the trace hold. */
function placer(traceId: string, trace: Trace): (found: Placed) => Timed {
  const nodes = [...trace.nodes.values()];
  const named = nodes.find((node) => node.conversation)?.conversation ?? traceId;
  const modelSpans = nodes.filter((node) => node.model).sort((a, b) => a.start - b.start);
  return (found) => {
    const { call, span } = found;
    const above = ancestors(trace, span);
    const conversation = [span, ...above].find((node) => node.conversation)?.conversation ?? named;
    // Calls under another tool's span are a subagent's, which has its own conversation.
    const subagent = above.find((node) => node.use)?.use?.name;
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
function modelAt(spans: Node[], time: number): string | undefined {
  let [low, high] = [0, spans.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((spans[middle]?.start ?? 0) <= time) low = middle;
    else high = middle - 1;
  }
  return spans[low]?.model;
}

export const otlp: Format = {
  name: "otlp",
  recognise: (record) => sureIf(holdsSpans(record)),
  open: (log) => new Traces(log),
};
