// Whose fault a failure is, where no command line tells: by its kind, and the wording of its cause.

import type { Blame, Failure } from "../model/call.js";
import { regex } from "../text/regex.js";

const anyCase = regex("i");

/** The model asked for a tool, a skill or the like that is not there. */
export const UNKNOWN_NAME = anyCase`
  (?:unknown|no such|unavailable|unsupported) (?:custom )?(?<noun>tool|skill|function|agent|MCP server|call)\b(?: available| name| call)?:? ["'\x60]?(?<name>[\w:.<>…-]*[\w>…])
  |\b(?<noun2>tool|skill|function|agent)(?: type)? ["'\x60]?(?<name2>[\w:.<>…-]+)["'\x60]? (?:is |was )?not (?:found|available)`;

/** Tested in order on a cause's pattern, whose numbers are masked but whose codes and statuses are kept. */
export const BLAMES: [Blame, RegExp][] = [
  ["mistake", UNKNOWN_NAME],
  [
    "expected",
    anyCase`^(?:tests ran and failed|lint found problems|a commit hook failed|merge conflict)|^no (?:matches|results)(?: found)?$`,
  ],
  [
    "environment",
    anyCase`timed? ?out|\bECONN|\bENOTFOUND|ETIMEDOUT|network|connect|rate.?limit|quota|\b(?:401|403|429|50[0-4])\b|unavailable|offline|超时`,
  ],
  [
    "environment",
    anyCase`unauthori[sz]ed|forbidden|credential|api.?key|authenticat|permission denied|not permitted|EACCES|\block(?:ed)?\b|sandbox|spawn '|ENOSPC|is disabled`,
  ],
  [
    "unknown",
    anyCase`Output validation error|Invalid structured content|is not a function|is not defined|Cannot read propert|internal`,
  ],
  [
    "mistake",
    anyCase`not found|not exist|no such|ENOENT|EISDIR|is a directory|already exists|failed to find|cannot open|\b(?:400|404|409|422)\b|不存在|未找到`,
  ],
  [
    "mistake",
    anyCase`invalid|unknown|unsupported|validation|syntax|parse|\bmust\b|required|missing|exceeds|too (?:large|long|many)|non-\w+|无效`,
  ],
  ["mistake", anyCase`not been read|since read|\bfirst\b|\bmatches\b|no changes|is closed|\buse \w+|is not an? `],
];

export function blameOfPattern(kind: Failure, pattern: string): Blame {
  return kind === "args" ? "mistake" : (BLAMES.find(([, words]) => words.test(pattern))?.[0] ?? "unknown");
}

/** The tool, skill or agent that a message says is not there. */
export function unknownNameIn(message: string): { noun: string; name: string } | undefined {
  const { noun, noun2, name, name2 } = UNKNOWN_NAME.exec(message.slice(0, 300))?.groups ?? {};
  const found = name ?? name2;
  return found
    ? {
        noun: (noun ?? noun2 ?? "")
          .replace(/^(call|function)$/i, "tool")
          .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase()),
        name: found,
      }
    : undefined;
}
