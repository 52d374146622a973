// Words that are harmless in bash, but mean something in zsh.

import { recurringGroup, sentence } from "../advice/evidence.js";
import { inStep, inWholeLine, linePattern, type Rule } from "../rule.js";
import { SHELL } from "../shell/failed-step.js";

/** zsh replaces `=word` with the path of the program `word`, so `echo ===` fails. */
export const equalsWord: Rule = {
  id: "equals-word",
  blame: "mistake",
  outputPattern: linePattern` not found$(?<=^${SHELL}(?<subject>\S+) not found)`,
  readLine: (matched) => inStep(matched.steps.find(({ typed }) => typed.includes(`=${matched.subject}`))),
  findingKey: ({ text }) => ({ key: "", pattern: `zsh: ${text}` }),
  isAboutShell: true,
  advise: () =>
    sentence`Quote a word that starts with \`=\`, as in \`echo '==='\`: zsh takes it for a command's name and stops.`,
};

export const reservedVariable: Rule = {
  id: "reserved-variable",
  blame: "mistake",
  outputPattern: linePattern` variable:? (?<=^${SHELL}(?:read-only variable: |\w+: Cannot overwrite variable ))(?<subject>\w+)`,
  readLine: inWholeLine,
  retriedBy: "line",
  findingKey: ({ subject }) => ({ key: `${subject}`, pattern: `read-only variable: ${subject}` }),
  isAboutShell: true,
  advise: ({ failures }) => {
    const name = recurringGroup(failures, ({ subject, failed }) =>
      failed.step?.typed.join(" ").toLowerCase().includes(`${subject}`.toLowerCase()) ? subject : undefined,
    );
    return sentence`Do not name a shell variable ${name?.value}: the shell reserves it.`;
  },
};
