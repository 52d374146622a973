// An action as one line of evidence.

import { PATH_KEYS } from "../diagnose/shell/paths.js";
import { shorten } from "../text/excerpt.js";
import { isObject } from "../text/json.js";
import { maskSecrets } from "../text/secrets.js";
import { outlineOf } from "./argument-diff.js";
import type { Action, FailedCall } from "./describe-failure.js";

export const LEFT_OUT = "…";
const MAX_SHOWN = 300;
const MAX_PROSE = 80;
const FIRST_ARGUMENTS = 4;
/** On a terminal of 80 columns, a word that starts later than this may be cut off. */
const VISIBLE_LENGTH = 130;

/** What a reader must see of an action, since it was wrong or was changed. */
interface Focus {
  /** Of a tool's arguments. */
  keys?: string[];
  /** The index of a step's word. */
  word?: number;
}

/** A step as it was typed, or a tool's arguments. */
export function formatAction(
  { tool, step, args }: Action,
  { keys = [], word = 0 }: Focus = {},
  namesTool = false,
): string {
  const parts = step
    ? [abridged(step.typed.map(shortenProse), word).join(" "), listOf(inFocus(args, keys))]
    : [namesTool ? tool : "", toolArguments(args, keys)];
  const text = parts.filter(Boolean).join(step ? "  " : " ");
  return shorten(text.replace(/\s*\n\s*/g, " "), MAX_SHOWN);
}

/** Where the step that worked first differs from the one that failed, or else where that has its subject. */
export function wordInFocus({ failed, subject }: FailedCall, worked?: Action): number {
  const before = failed.step?.typed ?? [];
  const after = worked?.step?.typed ?? before;
  const differing = [...before, undefined].findIndex((word, index) => word !== after[index]);
  return differing >= 0 ? differing : before.findIndex((word) => subject !== undefined && word.includes(subject));
}

type Argument = [key: string, value: unknown];

/** The arguments with these keys, and any path. */
function inFocus(args: unknown, keys: string[]): Argument[] {
  return Object.entries(isObject(args) ? args : {}).filter(([key]) => keys.includes(key) || PATH_KEYS.includes(key));
}

function toolArguments(args: unknown, keys: string[]): string {
  // A patch, a script or broken JSON is no object.
  if (!isObject(args)) return args === undefined ? LEFT_OUT : outlineOf("", args, MAX_SHOWN);
  const all = Object.entries(args);
  if (all.length === 0) return "{}";
  return listOf(inFocus(args, keys)) || (keys.length === 0 ? listOf(all.slice(0, FIRST_ARGUMENTS)) : `{${LEFT_OUT}}`);
}

function listOf(args: Argument[]): string {
  const items = args.map(([key, value]) => `${maskSecrets(key)}: ${outlineOf(key, value, MAX_SHOWN / 2)}`);
  return items.length === 0 ? "" : `{${items.join(", ")}}`;
}

/** If the word in focus would be out of sight, some before it give way. The one next to it may be its flag, and stays. */
function abridged(words: string[], focus: number): string[] {
  const startOf = (index: number): number => words.slice(0, index).join(" ").length;
  const lastDropped = focus - 2;
  if (lastDropped < 1 || startOf(focus) <= VISIBLE_LENGTH) return words;
  const kept = words
    .slice(0, lastDropped)
    .filter((_, index) => index === 0 || startOf(index + 1) <= VISIBLE_LENGTH / 2);
  return [...kept, LEFT_OUT, ...words.slice(lastDropped + 1)];
}

/** A commit's message or a script is seldom what was wrong, and would push the rest out of sight. */
function shortenProse(word: string): string {
  return /\s/.test(word) ? shorten(word, MAX_PROSE) : word;
}
