// The one entry: a call that failed, openly or hidden, or was refused -> its diagnosis.
// Rules read the raw text, since a mask could hide a sign. Whatever they hand on is masked.

import type { Call } from "../core/call.js";
import { isFailure, wordsOf } from "../core/call.js";
import type { Diagnosis } from "../core/diagnosis.js";
import { own } from "../text/excerpt.js";
import { maskAfter, maskSecrets } from "../text/secrets.js";
import type { Message } from "./by-message.js";
import { matchMessage, readMessage } from "./by-message.js";
import { matchOutput } from "./by-output.js";
import { causeOf } from "./causes/cause.js";
import { lastToRun } from "./shell/failed-step.js";
import { maskedStep, stepsOf } from "./shell/steps.js";

/** What `diagnose` is told beside the call. */
export interface Setting {
  /** The directory that the conversation's last `cd` named. */
  entered?: string | undefined;
  /** Whether to find what a tool's message is about. Only findings need it, and it changes no blame. */
  findsSubject: boolean;
}

/** Undefined for a success that hides nothing. */
export function diagnose(
  call: Call,
  { entered, findsSubject }: Setting = { findsSubject: true },
): Diagnosis | undefined {
  const { result, command } = call;
  const { outcome } = result;
  const hasRun = command && (outcome === "ok" || outcome === "useful" || outcome === "error");
  const inOutput = hasRun ? matchOutput(call, entered) : undefined;
  if (outcome === "ok" && !inOutput && !result.hidden) return undefined;

  const mask = command ? maskAfter([command.line].flat().join(" ")) : maskSecrets;
  const line = inOutput?.line && own(mask(inOutput.line));
  const said = messageOf(call, line, mask);
  // A command's step names its row under `--programs`, so it is always looked for.
  const match = inOutput ?? matchMessage(call, said, findsSubject || command !== undefined);
  const step = match.step ?? (command && lastToRun(stepsOf(command), false));
  return {
    rule: match.rule.id,
    blame: result.blame ?? match.blame ?? match.rule.blame,
    message: said.message,
    cause: said.cause,
    line: line ?? match.line,
    nextLine: match.nextLine && own(mask(match.nextLine)),
    subject: match.subject && own(mask(match.subject)),
    step: step && maskedStep(step),
  };
}

function messageOf({ result, command }: Call, line: string | undefined, mask: (text: string) => string): Message {
  const { outcome } = result;
  // Of a success's output, only the line that shows its hidden failure is kept.
  if (outcome === "ok" && line) return { message: line, cause: undefined };
  const kind = isFailure(outcome) ? outcome : outcome === "ok" ? "useful" : "error";
  if (!command) return readMessage(kind, wordsOf(result));
  const message = mask(wordsOf(result));
  return { message, cause: causeOf(kind, message) };
}
