import type { Diagnosis, Step } from "../../core/diagnosis.js";
import {
  type Advice,
  type AdviceEvidence,
  groupFailures,
  ifMostlyFails,
  MIN_SESSIONS,
  recurringGroup,
  sentence,
  sessionsIn,
} from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import type { FailedCall } from "../failed-call.js";
import type { Rule } from "../rule.js";
import { printsOthersText } from "../shell/programs.js";

// A project's own program may refuse a subcommand in words that we do not know, and then the failure looks like the
// answer of a check. We find those out by their cure: the retry only respelt the subcommand, as `db:migrate` →
// `db_migrate`.

/** Matches a word that could be a subcommand, and not a path, a flag or a number. */
const SUBCOMMAND = /^[A-Za-z][\w:-]*$/;

/**
 * `mistakes` files an `expected` failure under this rule if it has a `doubtfulSubcommand`. It is listed only if
 * `isCuredByRespelling`.
 */
export const respeltCommand: Rule = {
  id: "respelt-command",
  blame: "expected",
  findingKey: ({ failed, subject }) => ({ key: `${failed.step?.base} ${subject}` }),
};

/** Returns the step's subcommand if it is easy to misspell, or if the output puts it in quotes. */
export function doubtfulSubcommand({ step, message }: Diagnosis): string | undefined {
  if (!step || step.kind === "probe" || printsOthersText(step)) return undefined;
  const isQuoted = (word: string): boolean => ['"', "'", "`"].some((quote) => message.includes(quote + word + quote));
  return subcommandsOf(step).findLast((word) => /[A-Z:_-]/.test(word) || isQuoted(word));
}

/** In `npm run db:migrate`, either of the first two operands may be the subcommand. */
function subcommandsOf({ words, start }: Step): string[] {
  const afterProgram = words.slice(start + 1);
  const operands = afterProgram.filter(
    (word, index) => !word.startsWith("-") && !/^-[^=]*$/.test(afterProgram[index - 1] ?? ""),
  );
  return operands.slice(0, 2).filter((word) => SUBCOMMAND.test(word));
}

/** If the retry respelt a subcommand, returns the command up to that word, and its right spelling, on two lines. */
function respellingIn({ failed: { step }, retry }: FailedCall): string | undefined {
  if (!step || !retry) return undefined;
  const letters = (word: string): string => word.toLowerCase().replace(/[:_-]/g, "");
  for (const wrong of subcommandsOf(step).filter((word) => retry.removed.includes(word))) {
    const right = retry.added.find(
      (word) => SUBCOMMAND.test(word) && word !== wrong && letters(word) === letters(wrong),
    );
    if (right) return `${step.words.slice(step.start, step.words.indexOf(wrong, step.start) + 1).join(" ")}\n${right}`;
  }
  return undefined;
}

export function isCuredByRespelling(failures: FailedCall[]): boolean {
  return groupFailures(failures, (failure) => respellingIn(failure)?.split("\n")[1]).some(
    (group) => sessionsIn(group.failures) >= MIN_SESSIONS,
  );
}

/** "There is no X; it is Y." This holds for a failure of any rule. */
export function adviseRespelling(evidence: AdviceEvidence): Advice | undefined {
  const found = recurringGroup(evidence.failures, respellingIn);
  const [command = "", right] = found?.value.split("\n") ?? [];
  const step = found?.failures[0]?.failed.step;
  if (!step) return undefined;
  const wrong = command.split(" ").at(-1) ?? "";
  const failures = evidence.failures.filter(({ failed }) => failed.step?.words.includes(wrong));
  // An expected failure was also recorded as a command that ran, so those sessions must not count against the advice.
  const ownSessions = sessionsIn(failures.filter(({ blame }) => blame === "expected"));
  const sessionsThatWorked = (key: string, since: number): number =>
    Math.max(evidence.sessionsThatWorked(key, since) - ownSessions, 0);
  const advice = sentence`There is no ${command}; it is ${command.slice(0, -wrong.length) + right}.`;
  return ifMostlyFails({ failures, sessionsThatWorked }, SUCCESS_KEY.word(step.base, wrong), advice);
}
