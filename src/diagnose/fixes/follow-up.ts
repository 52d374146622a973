// Whether a later call is another attempt at what failed and, if it worked, what made the difference.

import type { Call } from "../../model/call.js";
import { argsOf } from "../../model/call.js";
import { areAlike } from "../../text/nearest.js";
import { blameOf } from "../causes/cause.js";
import { areNear, relative, targetOf } from "../paths.js";
import { COMMAND_KEYS } from "../shell/command.js";
import { isQuoting } from "../shell/diagnosis.js";
import type { Step } from "../shell/steps.js";
import { stepsOf } from "../shell/steps.js";
import type { Topic } from "../topic.js";
import { argumentFixes } from "./arguments.js";
import { tellingChanges } from "./changes.js";
import { commandFixes, likeStep, pathFix } from "./edits.js";
import type { Fix, Recovery } from "./fix.js";
import { isRisky, names, whenItFails } from "./fix.js";

export function isAnotherAttempt(failed: Call, topic: Topic, later: Call, isRetry: boolean): boolean {
  if (topic.kind === "path" && nearPathIn(later, topic)) return true;
  if (topic.kind === "name" && topic.subject === failed.tool) return areAlikeNames(failed.tool, later.tool);
  if (failed.command !== undefined) return later.command !== undefined && stepLike(failed, later) !== undefined;
  if (later.tool !== failed.tool) return false;
  // Any call that passes validation would look like the fix.
  if (failed.result.outcome === "args") return isRetry;
  const [target, laterTarget] = [targetOf(failed), targetOf(later)];
  if (target !== undefined && laterTarget !== undefined) return target === laterTarget;
  const keys = Object.keys(Object(argsOf(failed)));
  return isRetry || (keys.length > 0 && 2 * tellingChanges(failed, later).length <= keys.length);
}

/** A command that ran as it should has worked, even if its answer is a red test. */
export function hasWorked({ result }: Call, failed: Call): boolean {
  if (result.outcome === "ok" && !result.hidden) return true;
  return result.blame === "expected" && blameOf(failed.result) !== "expected";
}

/** Every fix that the pair of calls shows, the most exact first. */
export function fixesIn(recovery: Recovery): Fix[] {
  const { failed, worked, topic } = recovery;
  const near = topic.kind === "path" ? nearPathIn(worked, topic) : undefined;
  if (near && topic.subject) return [pathFix(topic.subject, near)];
  if (failed.command === undefined && worked.tool !== failed.tool) {
    return [
      {
        text: `${failed.tool} → ${worked.tool}`,
        bare: `${failed.tool} → ${worked.tool}`,
        advice: () => `Call ${worked.tool}, not ${failed.tool}.`,
      },
    ];
  }
  const step = failed.command === undefined ? undefined : stepLike(failed, worked);
  const changes = tellingChanges(failed, worked).filter(({ key }) => !step || !COMMAND_KEYS.includes(key));
  const isSameStep = !step || `${step.typed}` === `${failed.result.shell?.typed}`;
  if (step && !isSameStep) return commandFixes(recovery, step, changes.length === 0);
  return [...argumentFixes(recovery, changes), ...calledFirst(recovery, changes.length === 0)];
}

const parsed = new WeakMap<Call, Step[]>();

function stepsIn(call: Call): Step[] {
  const steps = parsed.get(call) ?? stepsOf(call.command ?? "");
  parsed.set(call, steps);
  return steps;
}

function stepLike(failed: Call, later: Call): Step | undefined {
  return likeStep(failed.result.shell?.typed ?? [], stepsIn(later));
}

function nearPathIn(call: Call, { subject = "" }: Topic): string | undefined {
  const words =
    call.command === undefined
      ? []
      : stepsIn(call)
          .filter(({ guarded }) => !guarded)
          .flatMap(({ words }) => words.slice(1));
  const paths = [
    targetOf(call) ?? [],
    words.filter((word) => /^[^\s*-][^\s*]*$/.test(word) && /[./]/.test(word)),
  ].flat();
  return paths.map((path) => relative(path, call)).find((path) => areNear(subject, path));
}

function areAlikeNames(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((name) => name.toLowerCase().replace(/[^a-z\d]/g, ""));
  return a !== b && (one.includes(other) || other.includes(one) || areAlike(one, other));
}

/** Another tool or program, called before the attempt. It must be named by the error, be about the same file, or be all that changed. */
function calledFirst({ failed, topic, worked, between }: Recovery, isUnchanged: boolean): Fix[] {
  const [target, message] = [targetOf(failed), failed.result.message ?? ""];
  const isAlone = isUnchanged && between.length === 1 && blameOf(failed.result) !== "environment";
  const tools = between
    .filter((call) => call.command === undefined && call.tool !== failed.tool)
    .filter((call) =>
      target !== undefined && targetOf(call) !== undefined
        ? targetOf(call) === target
        : isAlone || names(message, call.tool),
    )
    .map(
      ({ tool }): Fix => ({
        text: `${tool} first`,
        bare: `${tool} first`,
        advice: isRisky(tool.replaceAll("_", " ")) ? undefined : adviceToPrepare(`call ${tool}`, topic),
      }),
    );
  if (failed.command === undefined) return tools;

  const earlier = new Set(stepsIn(failed).map(({ typed }) => `${typed}`));
  const retried = stepLike(failed, worked);
  const inSameCall = stepsIn(worked).slice(0, retried ? stepsIn(worked).indexOf(retried) : 0);
  const steps = [...between.flatMap(stepsIn), ...inSameCall].filter(
    (step) => !earlier.has(`${step.typed}`) && (!isQuoting(step) || step.base === "source"),
  );
  const programs = steps.flatMap(({ typed }): Fix[] => {
    const command = relative(typed.join(" "), failed);
    if (command.length > 60 || !(names(message, command) || (steps.length === 1 && isUnchanged))) return [];
    return [
      {
        text: `${command} first`,
        bare: "ran another command first",
        advice: isRisky(command) ? undefined : adviceToPrepare(`run ${command}`, topic),
      },
    ];
  });
  return [...programs, ...tools];
}

function adviceToPrepare(action: string, topic: Topic): Fix["advice"] {
  const { pattern, text } = topic;
  const sentence = action.replace(/^./, (letter) => letter.toUpperCase());
  if (/\b(modified|changed) since/i.test(text))
    return (tools) => `${sentence} again before ${tools} if the file may have changed.`;
  if (/\b(not been|must|first)\b/i.test(pattern)) return (tools) => `${sentence} before ${tools}.`;
  return whenItFails(topic, `${action} before trying again`);
}
