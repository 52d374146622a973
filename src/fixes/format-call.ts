// Formats an action as one line of evidence.

import type { Action, FailedCall } from "../diagnose/failed-call.js";
import { PATH_KEYS } from "../diagnose/shell/paths.js";
import { shorten } from "../text/excerpt.js";
import { isObject } from "../text/json.js";
import { maskSecrets } from "../text/secrets.js";
import { outlineOf } from "./argument-diff.js";

export const LEFT_OUT = "…";
const MAX_SHOWN = 300;
const MAX_PROSE = 80;
const FIRST_ARGUMENTS = 4;
/** In a terminal of 80 columns, a word that starts later than this may be cut off. */
const VISIBLE_LENGTH = 130;

/** The part of an action that the reader must be able to see, because it was wrong or was changed. */
interface Focus {
  /** The keys of a tool's arguments. */
  keys?: string[];
  /** The index of a word in a step. */
  word?: number;
}

/** Shows a step as it was typed, or a tool's arguments. */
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

/** The index of the first word that the retry changed or, without a retry, of the word that the error names. */
export function wordInFocus({ failed, subject }: FailedCall, worked?: Action): number {
  const before = failed.step?.typed ?? [];
  const after = worked?.step?.typed ?? before;
  const differing = [...before, undefined].findIndex((word, index) => word !== after[index]);
  return differing >= 0 ? differing : before.findIndex((word) => subject !== undefined && word.includes(subject));
}

type Argument = [key: string, value: unknown];

/** The arguments with these keys, and any argument that is a path. */
function inFocus(args: unknown, keys: string[]): Argument[] {
  return Object.entries(isObject(args) ? args : {}).filter(([key]) => keys.includes(key) || PATH_KEYS.includes(key));
}

function toolArguments(args: unknown, keys: string[]): string {
  // The arguments may be a patch, a script or broken JSON rather than an object.
  if (!isObject(args)) return args === undefined ? LEFT_OUT : outlineOf("", args, MAX_SHOWN);
  const all = Object.entries(args);
  if (all.length === 0) return "{}";
  return listOf(inFocus(args, keys)) || (keys.length === 0 ? listOf(all.slice(0, FIRST_ARGUMENTS)) : `{${LEFT_OUT}}`);
}

function listOf(args: Argument[]): string {
  const items = args.map(([key, value]) => `${maskSecrets(key)}: ${outlineOf(key, value, MAX_SHOWN / 2)}`);
  return items.length === 0 ? "" : `{${items.join(", ")}}`;
}

/**
 * Drops some words if the word in focus would otherwise be out of sight. We keep the word just before it, which may be
 * its flag.
 */
function abridged(words: string[], focus: number): string[] {
  const startOf = (index: number): number => words.slice(0, index).join(" ").length;
  const lastDropped = focus - 2;
  if (lastDropped < 1 || startOf(focus) <= VISIBLE_LENGTH) return words;
  const kept = words
    .slice(0, lastDropped)
    .filter((_, index) => index === 0 || startOf(index + 1) <= VISIBLE_LENGTH / 2);
  return [...kept, LEFT_OUT, ...words.slice(lastDropped + 1)];
}

/** A commit message or a script is seldom what was wrong, and would push the rest out of sight. */
function shortenProse(word: string): string {
  return /\s/.test(word) ? shorten(word, MAX_PROSE) : word;
}
