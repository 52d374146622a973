// Builds logs for the tests of `suggest`. Each session is a list of calls, and a call is its arguments and its
// error.
import { json, jsonl, times } from "../../support.js";

const WORDS = ["otter", "heron", "maple", "quartz", "lichen", "tundra", "willow", "basalt"];

/** `callsOf` is given a word that no other session has, and the number of the session. */
export function sessionsOf(count, callsOf, { tool = "t", name = "s", ...more } = {}) {
  return times(count, (number) =>
    callsOf(WORDS[number], number).map(([args, err], index, calls) => ({
      tool,
      ok: err === undefined,
      retry: calls[index - 1]?.[1] === undefined ? 0 : 1,
      conversation: `${name}${number}`,
      args,
      err,
      ...more,
    })),
  ).flat();
}

export const suggestionsFor = async (lines, ...flags) =>
  (await json(["suggest", ...flags], { stdin: jsonl(lines) })).suggestions;

/** Each suggestion as `argument form saves`. */
export const inBrief = async (lines, ...flags) =>
  (await suggestionsFor(lines, ...flags)).map(({ argument, form, saves }) => `${argument} ${form} ${saves}`);
