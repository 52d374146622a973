// A hook, a rule or a person refused the call, so it never ran.

import { shorten } from "../../text/excerpt.js";
import { hasWord } from "../../text/words.js";
import type { Rule } from "../rule.js";
import { pathIn } from "../shell/paths.js";
import { printsOthersText } from "../shell/programs.js";
import { mainStep, stepsOf } from "../shell/steps.js";

/** An agent's stock words for a refusal. They give no reason, so what was refused is the finding. */
const STANDARD_REFUSAL =
  /^\W*$|user (?:doesn't want|rejected|denied|did not allow)|rejected by user|^(?:\W*Error: )?Permission (?:to|for this)|requires? (?:approval|permission)|requested permissions|was not approved|execution denied/i;
const PERSON_SAID = /(?:the user said|feedback):\s*(.+)/i;
/** Declining these, or one edit of a file, is an answer to the model, and no fault in the call. */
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
    // Of `git commit && git push`, it is the last act that people hold back.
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

/** Where the hook's own words start, with its script's name as the group. */
const HOOK = /^.{0,80}?\bhook\b[^:\n]{0,30}: ?(?:\[(?:[^\]]*[\\/ ])?([^\]]*)\]: ?)?/i;
/** A hook may end by quoting what it refused. */
const QUOTED_COMMAND = /[.\s]*\b(?:Command|followed by): [\s\S]*|<\/?tool_use_error>/g;

/** One hook's message is one finding, whatever the command. */
export const blocked: Rule = {
  id: "blocked",
  blame: "mistake",
  isForDeniedCalls: true,
  isRefusal: true,
  messagePattern: /^Blocked\b/,
  readCall(call, message) {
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
