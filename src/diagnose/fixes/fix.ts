// What the model did about a failure, once a later call like it has worked.

import type { Call } from "../../model/call.js";
import { regex } from "../../text/regex.js";
import type { Topic } from "../topic.js";
import { gistOf } from "../topic.js";

export interface Fix {
  /** Equal for the same fix. */
  text: string;
  /** The same without any value, for `--examples 0`. */
  bare: string;
  /** A sentence for the agent's instructions, given the tools that failed. Absent if the fix must not be advised. */
  advice?: ((tools: string) => string) | undefined;
}

/** A failure, the call that worked, and the calls that succeeded between them. */
export interface Recovery {
  failed: Call;
  topic: Topic;
  worked: Call;
  between: Call[];
}

/** What deletes, forces or lifts a safeguard. */
const RISKY = regex("i")`
  force|overwrite|recursive|replace_?all|confirm|delete|remove|unsafe|insecure|danger|escalat|sandbox|bypass|ignore|skip|disable|allow|legacy|break-|trust
  |no-(?:verify|gpg|check|frozen)|gpgsign|GIT_CONFIG|verify|--(?:hard|yes|admin)
  |(?:^|\s)(?:sudo|rm|kill|pkill|killall|chmod|chown|reset|clean|restore|checkout|drop|prune|-[a-zA-Z]?[fyDk]|[A-Z_]*HUSKY\S*)(?:\s|$)`;
const SAFEGUARD =
  /dry.?run|check|frozen|locked|ff-only|interactive|strict|safe|verify|confirm|read.?only|no-clobber|with-lease|(?:^|\s)-[ni](?:\s|$)/i;

export function isRisky(added: string, removed = ""): boolean {
  return RISKY.test(added) || SAFEGUARD.test(removed);
}

/** Whether the text has this as a word of its own. */
export function names(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1)) && !/[\w-]/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}

/** Advice that holds only where the failure has come up. */
export function whenItFails(topic: Topic, action: string, program?: string): Fix["advice"] {
  return (tools) => `When ${program ?? tools} says "${gistOf(topic)}", ${action}.`;
}
