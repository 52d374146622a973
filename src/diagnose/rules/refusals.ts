// A hook, a permission rule or the user refused the call, so it never ran.

import { shorten } from "../../text/excerpt.js";
import { hasWord } from "../../text/words.js";
import type { Rule } from "../rule.js";
import { pathIn } from "../shell/paths.js";
import { printsOthersText } from "../shell/programs.js";
import { mainStep, stepsOf } from "../shell/steps.js";

/**
 * Matches an agent's standard words for a refusal, such as `The user doesn't want to proceed`. They give no reason, so
 * we group them by what was refused.
 */
const STANDARD_REFUSAL =
  /^\W*$|user (?:doesn't want|rejected|denied|did not allow)|rejected by user|^(?:\W*Error: )?Permission (?:to|for this)|requires? (?:approval|permission)|requested permissions|was not approved|execution denied/i;
const PERSON_SAID = /(?:the user said|feedback):\s*(.+)/i;
/**
 * If the user declines one of these tools, or one edit of a file, that is an answer to the model and not a fault in the
 * call.
 */
const QUESTION_TOOL = /plan|question|ask_?user/i;

export const declined: Rule = {
  id: "declined",
  blame: "mistake",
  isForDeniedCalls: true,
  isRefusal: true,
  readCall(call, message) {
    if (QUESTION_TOOL.test(call.tool) || (STANDARD_REFUSAL.test(message) && pathIn(call))) return { blame: "expected" };
    const reason = PERSON_SAID.exec(message)?.[1];
    const steps = call.command ? stepsOf(call.command) : [];
    // When a user declines a chain, we blame its last command. In `git commit && git push`, it is the push that they
    // object to.
    const step = steps.findLast((one) => !printsOthersText(one) && !one.readsPipe) ?? mainStep(steps);
    return STANDARD_REFUSAL.test(message)
      ? { step, line: reason ? `declined, for example: "${shorten(reason, 160)}"` : "declined" }
      : undefined;
  },
  findingKey: ({ failed, text }) => ({
    key: failed.step?.program ?? failed.tool,
    pattern: text,
    namesProgram: true,
    isVague: text === "declined",
  }),
};

/**
 * Matches the prefix before a hook's own words, such as `PreToolUse:Bash hook error: [./guard.sh]: `, and captures the
 * script's name.
 */
const HOOK = /^.{0,80}?\bhook\b[^:\n]{0,30}: ?(?:\[(?:[^\]]*[\\/ ])?([^\]]*)\]: ?)?/i;
/** A hook may end by quoting the command that it refused. */
const QUOTED_COMMAND = /[.\s]*\b(?:Command|followed by): [\s\S]*|<\/?tool_use_error>/g;

/** Matches `Blocked: …`, `Refusing to run it` and `This command is not allowed`. */
const REFUSING = /^Blocked\b|\b[Rr]efus(?:ing|ed|es) to\b|\b(?:is|was|are) (?:blocked|not allowed)\b/;

/** All refusals with the same message from a hook are one finding, whatever the command. */
export const blocked: Rule = {
  id: "blocked",
  blame: "mistake",
  isForDeniedCalls: true,
  isRefusal: true,
  messagePattern: REFUSING,
  readCall(call, message) {
    // A program that ran may use the same words about something else.
    const neverRan = call.result.outcome === "denied" || (call.command && call.result.outcome === "error");
    if (!neverRan && !/^\W*(?:\w+>)?Blocked\b/.test(message)) return undefined;
    const [reason = ""] = message
      .replace(QUOTED_COMMAND, "")
      .replace(HOOK, (_, script) => (script ? `${script}: ` : ""))
      .trim()
      .split("\n");
    const steps = call.command ? stepsOf(call.command) : [];
    return { step: steps.find(({ base }) => hasWord(reason, base)) ?? mainStep(steps), line: shorten(reason, 300) };
  },
  findingKey: ({ patternKey, text }) => ({ key: patternKey, pattern: text, namesProgram: true }),
};
