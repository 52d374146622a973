// Finds the lists of messages in whatever was saved around them. Frameworks and benchmarks often save a second copy
// beside the first, so of two lists with the same calls only the fuller one is taken.

import { sum } from "../../../core/counts.js";
import { isObject } from "../../../text/json.js";
import { textOf } from "../../helpers/wrapping.js";
import { type Message, readMessages } from "./dialects.js";

const MAX_DEPTH = 6;
/** In a result of the AI SDK, the messages that come before its steps. */
export const OPENING = "initialResponseMessages";

/** What one request, or one saved run, holds. */
export interface Exchange {
  /** The object that holds it. */
  record: unknown;
  history: Message[];
  /** The model's answer to the history, in a request log. */
  reply: Message[];
}

interface MessageList {
  path: string[];
  messages: Message[];
  /** Each call's id and name. */
  calls: Set<string>;
  results: number;
}

export function exchangesIn(record: unknown, depth: number = MAX_DEPTH): Exchange[] {
  const lists: MessageList[] = [];
  const arrays: unknown[][] = [];
  const search = (value: unknown, path: string[]): void => {
    const messages = Array.isArray(value)
      ? value.flatMap(readMessages)
      : path.includes("response")
        ? readMessages(value)
        : [];
    if (messages.length > 0) lists.push(listOfMessages(messages, path));
    else if (Array.isArray(value)) arrays.push(value);
    else if (isObject(value) && path.length < depth) for (const key in value) search(value[key], [...path, key]);
  };
  search(record, []);
  const direct = exchangesOf(record, lists);
  if (lists.some(({ calls }) => calls.size > 0) || depth <= 1) return direct;
  // A list of runs, such as a benchmark's samples. Where there are several such lists, the others are copies or tasks.
  const nested = arrays.map((items) =>
    items.flatMap((item) => (typeof item === "object" ? exchangesIn(item, depth - 2) : [])),
  );
  const fullest = nested.reduce((best, next) => (callsIn(next) > callsIn(best) ? next : best), []);
  return fullest.length > 0 ? fullest : direct;
}

export function callsIn(exchanges: Exchange[]): number {
  return sum(exchanges.flatMap(({ history, reply }) => [...history, ...reply].map(({ calls }) => calls.length)));
}

function listOfMessages(messages: Message[], path: string[]): MessageList {
  const calls = new Set(messages.flatMap((message) => message.calls.map(({ id, name }) => `${id} ${name}`)));
  return { path, messages, calls, results: sum(messages.map(({ results }) => results.length)) };
}

const isReply = ({ path }: MessageList): boolean => path.includes("response");

function exchangesOf(record: unknown, lists: MessageList[]): Exchange[] {
  const fullestFirst = lists.toSorted((a, b) => b.calls.size - a.calls.size || b.results - a.results);
  const kept = new Set<MessageList>();
  const byCall = new Map<string | undefined, MessageList>();
  for (const list of fullestFirst) {
    const [firstCall] = list.calls;
    const fuller = byCall.get(firstCall);
    if (fuller && isCopy(list, fuller)) continue;
    kept.add(list);
    for (const call of list.calls) if (!byCall.has(call)) byCall.set(call, list);
  }
  const reply = [...kept].find(isReply)?.messages ?? [];
  const opening = lists.find(({ path }) => path.at(-1) === OPENING);
  const others = lists.filter((list) => kept.has(list) && !isReply(list) && list !== opening);
  const withCalls = others.filter(({ calls }) => calls.size > 0);
  // Without a call, the history is the list in which a person speaks or a tool answers.
  const prompt =
    others.find(({ messages }) => messages.some(({ role }) => role === "user" || role === "tool")) ?? others[0];
  const histories = (withCalls.length > 0 ? withCalls : [prompt]).map((list) => [
    ...(opening?.messages ?? []),
    ...(list?.messages ?? []),
  ]);
  return lists.length === 0
    ? []
    : histories.map((history, index) => ({ record, history, reply: index === 0 ? reply : [] }));
}

function isCopy(list: MessageList, fuller: MessageList): boolean {
  // Ids may restart, so a new reply can look like a call in its history, and one run's calls like another's.
  if (isReply(list) && !isReply(fuller) && list.results === 0) return false;
  const arePeers =
    list.path.length === fuller.path.length &&
    list.path.length > 1 &&
    list.path.at(-1) === fuller.path.at(-1) &&
    !isReply(list) &&
    !isReply(fuller);
  const prompts = [list, fuller].map(({ messages }) => textOf(messages.find(({ role }) => role === "user")?.content));
  const differ = prompts.every(Boolean) && prompts[0] !== prompts[1];
  return (
    !(arePeers && !list.path.some((key) => /input|output/.test(key))) &&
    !differ &&
    [...list.calls].every((call) => fuller.calls.has(call))
  );
}
