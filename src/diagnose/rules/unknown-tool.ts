// The model asked for a tool, a skill or an agent that does not exist.

import { areSameName } from "../../text/nearest.js";
import { regex } from "../../text/regex.js";
import { agreedByRetries, ifMostlyFails, sentence } from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import type { Rule } from "../rule.js";

/** Matches `Unknown skill: commit` and `Tool "serach" not found`. */
const UNKNOWN_NAME = regex("i")`
  (?:unknown|no such|unavailable|unsupported|no(?= tool named)) (?:custom )?(?<noun>tool|skill|function|agent|MCP server|call)\b(?: available| named?| call)?:? ["'\x60]?(?<name>[\w:.<>…-]*[\w>…])
  |\b(?<noun2>tool|skill|function|agent)(?: type)? ["'\x60]?(?<name2>[\w:.<>…-]+)["'\x60]? (?:is |was )?not (?:found|available)`;

/** Returns the tool, skill or agent that the message says does not exist. */
export function unknownNameIn(message: string): { noun: string; name: string } | undefined {
  const { noun, noun2, name, name2 } = UNKNOWN_NAME.exec(message.slice(0, 300))?.groups ?? {};
  const [kind, found] = [(noun ?? noun2 ?? "").toLowerCase(), name ?? name2];
  return found ? { noun: /call|function/.test(kind) ? "tool" : kind.replace("mcp", "MCP"), name: found } : undefined;
}

export const unknownTool: Rule = {
  id: "unknown-tool",
  blame: "mistake",
  messagePattern: UNKNOWN_NAME,
  readCall: (_, message) => ({ subject: unknownNameIn(message)?.name }),
  retriedBy: "name",
  findingKey({ subject, text, patternKey }) {
    const noun = unknownNameIn(text)?.noun;
    return subject && noun
      ? { key: `${noun} ${subject}`, pattern: `Unknown ${noun}: ${subject}` }
      : { key: patternKey };
  },
  advise(evidence) {
    const { subject: name, failed } = evidence.failures[0] ?? {};
    if (!name || !failed) return undefined;
    if (name === failed.tool) {
      const right = agreedByRetries(evidence.failures, ({ action }) =>
        isSameTool(name, action.tool) ? action.tool : undefined,
      );
      return ifMostlyFails(
        evidence,
        SUCCESS_KEY.program(name),
        right ? sentence`There is no tool ${name}; it is ${right}.` : sentence`There is no tool ${name}.`,
      );
    }
    // The model must have sent the name itself. We never repeat a name that is only in the result.
    const isSent = Object.values(Object(failed.args)).includes(name);
    return isSent
      ? ifMostlyFails(
          evidence,
          SUCCESS_KEY.word(failed.tool, name),
          sentence`There is no ${name} to give to ${failed.tool}.`,
        )
      : undefined;
  },
};

/** Whether the names differ only in spelling, or in their server's prefix. */
function isSameTool(a: string, b: string): boolean {
  const withoutServer = (tool: string): string => tool.split(/__|[./:]/).at(-1) ?? tool;
  return a !== b && areSameName(withoutServer(a), withoutServer(b));
}
