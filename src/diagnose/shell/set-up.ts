// Follows what the earlier steps of a command change for the later ones: the current folder, and which programs are on
// the PATH.
import type { Step } from "../../core/diagnosis.js";
import { joinPath } from "./paths.js";

const CHANGES_DIRECTORY = /^(?:cd|pushd|Set-Location|Push-Location)$/;
const GOES_BACK = /^(?:cd -|popd|Pop-Location)$/;
const ACTIVATES = /^(?:source|\.|eval|nvm use|conda activate) |^export .*PATH=|activate(?:\.\w+)?$/i;
/**
 * Stands for a folder that we cannot know, such as where `cd -` leads. As a variable, it is never taken to be in the
 * project.
 */
const UNKNOWN = "$OLDPWD";

interface ShellState {
  directory: string;
  /** The folders that the shell has left, with the latest first. */
  left: string[];
  activation: string | undefined;
}

/** Sets each step's `directory` and `activation`. A change that is made in a subshell ends with that subshell. */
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

/**
 * For these programs, `-C` names a folder. For `grep` it is a number of lines, and for git it is a folder only before
 * the subcommand.
 */
function directoryOption({ base, words, start }: Step): string | undefined {
  const at = words.indexOf("-C", start);
  const isDirectory = /^(?:make|ninja|tar|go|pnpm)$/.test(base) || (base === "git" && at === start + 1);
  return at > 0 && isDirectory ? words[at + 1] : undefined;
}
