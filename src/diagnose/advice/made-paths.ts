import { argsOf, type Call } from "../../core/call.js";
import type { Step } from "../../core/diagnosis.js";
import { ADDED_BY_PATCH } from "../../core/shell-command.js";
import { isObject } from "../../text/json.js";
import { type CallLocation, resolveInProject, targetOf } from "../shell/paths.js";
import { argumentsOf } from "../shell/programs.js";

// Finds the files and folders that a call created. We must not say that there is no such path if a later call made
// it.

/** Matches the target of a redirection, as in `echo a > notes.txt`. */
const REDIRECTED = /(?<![\d>=-])>>? *["']?([\w./~-]+)/g;

const MAKES_EVERY_OPERAND = /^(?:mkdir|touch|tee|New-Item)$/;
const MAKES_LAST_OPERAND = /^(?:cp|mv|ln|rsync|git (?:mv|clone))$/;
const WRITING_TOOL = /write|create|mkdir/i;

/** `steps` are those that ran properly. */
export function pathsMadeByCommand(call: CallLocation & Pick<Call, "command">, steps: Step[]): string[] {
  const line = `${call.command?.line}`;
  const written = [...line.matchAll(REDIRECTED), ...line.matchAll(ADDED_BY_PATCH)].map(([, path = ""]) => path);
  const byOperands = steps.flatMap((step) => {
    const operands = argumentsOf(step).filter((word) => !word.startsWith("-"));
    const made = MAKES_EVERY_OPERAND.test(step.base)
      ? operands
      : MAKES_LAST_OPERAND.test(step.program)
        ? operands.slice(-1)
        : [];
    return made.map((path) => resolveInProject(path, call, step.directory));
  });
  // We do not know which step a redirection belongs to, so we take it to be the last.
  const last = steps.at(-1);
  return [...byOperands, ...(last ? written.map((path) => resolveInProject(path, call, last.directory)) : [])];
}

export function pathsMadeByTool(call: Call): string[] {
  if (WRITING_TOOL.test(call.tool)) return [targetOf(call) ?? []].flat();
  if (!call.tool.includes("patch")) return [];
  const args = argsOf(call);
  const patch = (isObject(args) ? Object.values(args) : [args]).join("\n");
  return Array.from(patch.matchAll(ADDED_BY_PATCH), ([, path = ""]) => resolveInProject(path, call));
}
