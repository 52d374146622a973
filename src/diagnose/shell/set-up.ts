// What the earlier steps of a command leave to the later ones: a directory, and which programs are found.
import type { Step } from "../../core/diagnosis.js";
import { joinPath } from "./paths.js";

const CHANGES_DIRECTORY = /^(?:cd|pushd|Set-Location|Push-Location)$/;
const GOES_BACK = /^(?:cd -|popd|Pop-Location)$/;
const ACTIVATES = /^(?:source|\.|eval|nvm use|conda activate) |^export .*PATH=|activate(?:\.\w+)?$/i;
/** Where the shell was before this command is not known. A path from a variable is never taken for the project's. */
const UNKNOWN = "$OLDPWD";

interface ShellState {
  directory: string;
  /** The directories that it has left, the latest first. */
  left: string[];
  activation: string | undefined;
}

/** Gives each step its `directory` and `activation`. What a subshell changes ends with it. */
export function followSetUp(steps: Step[]): void {
  const bySubshell = new Map<string, ShellState>([["", { directory: "", left: [], activation: undefined }]]);
  const stateOf = (subshell: string): ShellState =>
    bySubshell.get(subshell) ?? stateOf(subshell.slice(0, subshell.lastIndexOf("(")));
  for (const step of steps) {
    const state = stateOf(step.subshell);
    step.directory = joinPath(state.directory, directoryOption(step) ?? "");
    step.activation = state.activation;
    if (step.kind === "setUp") bySubshell.set(step.subshell, stateAfter(step, state));
  }
}

function stateAfter(step: Step, { directory, left, activation }: ShellState): ShellState {
  const line = step.words.join(" ");
  const entered = line === "cd" ? "~" : cdTarget(step);
  if (entered !== undefined) return { directory: joinPath(directory, entered), left: [directory, ...left], activation };
  if (GOES_BACK.test(line)) return { directory: left[0] ?? UNKNOWN, left: left.slice(1), activation };
  return { directory, left, activation: ACTIVATES.test(line) ? step.typed.join(" ") : activation };
}

/** The directory that a `cd` step names. */
export function cdTarget({ base, words, start }: Step): string | undefined {
  return CHANGES_DIRECTORY.test(base) ? words.slice(start + 1).findLast((word) => !word.startsWith("-")) : undefined;
}

/** `-C` names a directory for these, and a number of lines for `grep`. Git takes it so only before its subcommand. */
function directoryOption({ base, words, start }: Step): string | undefined {
  const at = words.indexOf("-C", start);
  const isDirectory = /^(?:make|ninja|tar|go|pnpm)$/.test(base) || (base === "git" && at === start + 1);
  return at > 0 && isDirectory ? words[at + 1] : undefined;
}
