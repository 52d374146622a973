// Finds the lists of messages inside whatever a framework or a benchmark saved around them. They often save the same
// history twice, so if two lists have the same calls we take only the fuller one.

import { sum } from "../../../core/counts.js";
import { isObject } from "../../../text/json.js";
import { textOf } from "../../helpers/wrapping.js";
import { type Message, readMessages } from "./dialects.js";

const MAX_DEPTH = 6;
/** In a result of the AI SDK, this key holds the messages that come before its steps. */
export const OPENING = "initialResponseMessages";

/** The messages of one request to a model, or of one saved run. */
export interface Exchange {
  /** The object that they were found in. */
  record: unknown;
  history: Message[];
  /** In a request log, this is the model's answer to the history. */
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
    // A response may be a single message rather than a list.
    const candidates = Array.isArray(value) ? value : path.includes("response") ? [value] : [];
    const messages = candidates.flatMap(readMessages);
    if (messages.length > 0) lists.push(listOfMessages(messages, path));
    else if (Array.isArray(value)) arrays.push(value);
    else if (isObject(value) && path.length < depth) for (const key in value) search(value[key], [...path, key]);
  };
  search(record, []);
  const direct = exchangesOf(record, lists);
  if (lists.some(({ calls }) => calls.size > 0) || depth <= 1) return direct;
  // We found no calls, so the record may hold a list of runs, such as a benchmark's samples. If it has several such
  // lists, we take the one with the most calls, because the others are copies or task descriptions.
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
  // If no list has a call, the history is the one in which the user speaks or a tool answers.
  const prompt =
    others.find(({ messages }) => messages.some(({ role }) => role === "user" || role === "tool")) ?? others[0];
  const histories = (withCalls.length > 0 ? withCalls : [prompt]).map((list) => [
    ...(opening?.messages ?? []),
    ...(list?.messages ?? []),
  ]);
  if (lists.length === 0) return [];
  return histories.map((history, index) => ({ record, history, reply: index === 0 ? reply : [] }));
}

function isCopy(list: MessageList, fuller: MessageList): boolean {
  // Ids may start again, so a new reply can look like a call in its own history.
  if (isReply(list) && !isReply(fuller) && list.results === 0) return false;
  // Lists at paths such as `a.messages` and `b.messages` are separate runs, unless they are the input and output of
  // one.
  const arePeers =
    list.path.length === fuller.path.length &&
    list.path.length > 1 &&
    list.path.at(-1) === fuller.path.at(-1) &&
    !isReply(list) &&
    !isReply(fuller);
  if (arePeers && !list.path.some((key) => /input|output/.test(key))) return false;
  // Lists that start from different prompts are separate runs too.
  const prompts = [list, fuller].map(({ messages }) => textOf(messages.find(({ role }) => role === "user")?.content));
  if (prompts.every(Boolean) && prompts[0] !== prompts[1]) return false;
  return [...list.calls].every((call) => fuller.calls.has(call));
}
