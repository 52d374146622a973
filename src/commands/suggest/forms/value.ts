import { lastKey } from "../../../core/argument-paths.js";
import { secretsInArguments } from "../../../text/argument-secrets.js";
import { isSecretName } from "../../../text/credentials.js";
import { escapeRegex } from "../../../text/regex.js";
import { code, hasWord, joinWords } from "../../../text/words.js";
import { type Form, formAtField, formOfValues, NO_DETAIL } from "../form.js";
import type { ToolCalls } from "../tool-calls.js";

// Callers guess a word, such as `urgent` where the tool knows only `low` and `high`. The detail is that word.

/** Matches `urgent`, `in-progress` and `credit card`. */
const SHORT_WORD = /^(?=.{1,24}$)\p{L}[\p{L}_-]*\d{0,2}(?: \p{L}+)?$/u;
/**
 * Matches the name of an argument that holds an id or free text, and so has no list of values: `user_id`,
 * `sheetName`.
 */
const HOLDS_DATA =
  /(?:(?:^|[._-])(?:id|uuid|key|q)|[a-z](?:Id|ID|Key)|[Nn]ame|[Qq]uery|[Tt]itle|[Tt]ext|[Pp]ath|[Uu]rl|[Ee]mail)s?(?:\[\])?$/;
/** An argument that worked with more different words than this is probably free text too. */
const MAX_ALLOWED_WORDS = 12;
const WORDS_SHOWN = 4;

export const guessedWord: Form = {
  ...formOfValues("value", (value, path) =>
    typeof value === "string" && SHORT_WORD.test(value) && !holdsData(path) ? value : undefined,
  ),
  needsRetries: true,
  provedByRetriesAlone: true,

  fromIssue({ problem, field, wanted }, { args }, tool) {
    if (problem !== "choice") return undefined;
    if (!args) return holdsData(field) ? undefined : { path: field, detail: NO_DETAIL };
    // In a list of words, only some may be wrong.
    return formAtField(guessedWord, field, args, tool, (word) => !hasWord(wanted ?? "", word));
  },

  mayBeBlamed: ({ path }, { worked }) => worked.detailsAt("value", path).length <= MAX_ALLOWED_WORDS,

  isHintedAt: ({ path }, message, tool) => quotesAllowedWord(path, message, tool),

  describe({ path, details, failures, issue }, tool, showsValues) {
    const secrets = failures.flatMap(({ args }) => secretsInArguments(args?.whole));
    const words = showsValues ? details.filter((word) => word !== NO_DETAIL && !secrets.includes(word)) : [];
    const shown = words.slice(0, WORDS_SHOWN).map(code);
    const listed = joinWords(words.length > WORDS_SHOWN ? [...shown, "another guess"] : shown, "or");
    // Accepting a word makes sense only if the error shows that the tool has a fixed list of them.
    const hasFixedList =
      issue?.wanted || failures.every(({ diagnosis }) => quotesAllowedWord(path, diagnosis.message, tool));
    const orAccept =
      hasFixedList && words.length > 0 && words.length <= WORDS_SHOWN ? `, or accept ${joinWords(shown, "and")}` : "";
    return {
      detail: words,
      finding: `${code(path)} was ${listed || "a word that the tool does not take"}`,
      text: `List the allowed values of ${code(path)} in its description${orAccept}.`,
    };
  },
};

/** Whether the error lists a word that has worked for this argument, as `Use 'cash' or 'card'` does. */
function quotesAllowedWord(path: string, message: string, { worked }: ToolCalls): boolean {
  const isListed = (word: string): boolean =>
    new RegExp(`(?:['"[:,|] ?)${escapeRegex(word)}(?:['"\\],|.]|$)`).test(message);
  return worked.detailsAt("value", path).some(isListed);
}

function holdsData(path: string): boolean {
  return HOLDS_DATA.test(path) || isSecretName(lastKey(path));
}
