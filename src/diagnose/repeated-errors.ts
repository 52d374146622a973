import { type Call, conversationKey } from "../core/call.js";
import type { Diagnosis } from "../core/diagnosis.js";
import { copyString } from "../text/excerpt.js";
import { hasWord } from "../text/words.js";
import { replaceNumbersAndPaths } from "./causes/placeholders.js";
import { toSentence } from "./causes/sentence.js";

// A pipe can hide the exit code of a retry that failed just as before, as in `make | tail`. If no rule knows the
// error, the only sign is that the same line was printed again.

const MAX_REMEMBERED = 3;
const MAX_LINES = 40;
/** A shorter line, such as `failed`, may be printed for any reason. */
const MIN_LINE = 12;

interface RecentError {
  program: string;
  line: string;
}

/** Remembers the last few errors of each conversation in one file. */
export class RecentErrors {
  private readonly byConversation = new Map<string, RecentError[]>();

  add(call: Call, diagnosis: Diagnosis): void {
    if (!diagnosis.step || diagnosis.blame === "expected") return;
    const line = withoutNumbers(diagnosis.line ?? lineOfCause(diagnosis) ?? "");
    if (line.length < MIN_LINE) return;
    const key = conversationKey(call);
    const earlier = this.byConversation.get(key)?.slice(1 - MAX_REMEMBERED) ?? [];
    this.byConversation.set(copyString(key), [...earlier, { program: diagnosis.step.base, line }]);
  }

  /** Whether this successful command ran the program of a recent failure, and printed its error again. */
  isRepeatedBy(call: Call): boolean {
    const errors = this.byConversation
      .get(conversationKey(call))
      ?.filter(({ program }) => hasWord(`${call.command?.line}`, program));
    if (!errors?.length) return false;
    const output = withoutNumbers(call.result.message ?? "");
    return errors.some(({ line }) => output.includes(line));
  }
}

/** Finds the line of the message from which its cause was made. */
function lineOfCause({ message, cause }: Diagnosis): string | undefined {
  const lines = message.split("\n").map((line) => line.trim());
  return [...lines.slice(0, MAX_LINES), ...lines.slice(-MAX_LINES)].find(
    (line) => toSentence(replaceNumbersAndPaths(line)) === cause?.pattern,
  );
}

/** A line number or a time may differ from one run to the next. */
function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, "0");
}
