// Diagnoses a call that failed, hid a failure or was denied. It finds the rule, the blame, the cause and the step that
// failed.
//
// Rules read the raw text, because masking a secret could hide what they look for. Everything that they return is
// masked.
import type { Call } from "../core/call.js";
import { maskOf, NO_SECRETS } from "../core/call-masks.js";
import type { Diagnosis } from "../core/diagnosis.js";
import { fullMessage, isFailure } from "../core/outcome.js";
import { copyString } from "../text/excerpt.js";
import { type MessageAndCause, matchMessage, readMaskedMessage, readMessage } from "./by-message.js";
import { matchOutput } from "./by-output.js";
import { stepThatSetExitCode } from "./shell/failed-step.js";
import { maskedStep, stepsOf } from "./shell/steps.js";

export interface DiagnoseOptions {
  /** The directory that the conversation's last `cd` named. */
  lastCd?: string | undefined;
  /**
   * Whether to find out which word a tool's message is about. Only findings need that, and it never changes the blame.
   */
  findsSubject: boolean;
}

/** Returns undefined for a success that hides no failure. */
export function diagnose(
  call: Call,
  { lastCd, findsSubject }: DiagnoseOptions = { findsSubject: true },
): Diagnosis | undefined {
  const { result, command } = call;
  const { outcome } = result;
  const hasRun = command && (outcome === "ok" || outcome === "useful" || outcome === "error");
  const inOutput = hasRun ? matchOutput(call, lastCd) : undefined;
  if (outcome === "ok" && !inOutput && !result.hidden) return undefined;

  const { inMessage: mask, inCall } = maskOf(call);
  const line = inOutput?.line && copyString(mask(inOutput.line));
  const read = messageOf(call, line, mask);
  // For a command we always look at the call, because under `--programs` the failed step names its row.
  const match = inOutput ?? matchMessage(call, read, findsSubject || command !== undefined);
  const step = match.step ?? (command && stepThatSetExitCode(stepsOf(command), false));
  return {
    rule: match.rule.id,
    blame: result.blame ?? match.blame ?? match.rule.blame,
    message: read.message,
    cause: read.cause,
    line: line ?? match.line,
    nextLine: match.nextLine && copyString(mask(match.nextLine)),
    subject: match.subject && copyString(mask(match.subject)),
    step: step && maskedStep(step, inCall),
  };
}

function messageOf(
  { result, command }: Call,
  line: string | undefined,
  mask: (text: string) => string,
): MessageAndCause {
  const { outcome } = result;
  // From the output of a success, we keep only the line that shows its hidden failure.
  if (outcome === "ok" && line) return { message: line, cause: undefined };
  const kind = isFailure(outcome) ? outcome : outcome === "ok" ? "useful" : "error";
  const message = fullMessage(result);
  return mask === NO_SECRETS.inMessage && !command
    ? readMessage(kind, message)
    : readMaskedMessage(kind, mask(message));
}
