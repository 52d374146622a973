// What each command is given, and how it gets its input.

import { fstatSync } from "node:fs";
import type { Options, OutputFormat } from "../../core/options/table.js";
import { UserError } from "../../core/user-error.js";
import type { FileId } from "../../read/input/each-once.js";
import { STDIN } from "../../read/input/paths.js";
import type { NextStep } from "../../render/page.js";
import type { LogInput } from "../../scan/input.js";
import { maskSecrets } from "../../text/secrets.js";
import { shellQuote } from "../../text/words.js";
import type { Host, Stream } from "./host.js";
import type { Output } from "./output.js";
import { withProgress } from "./progress.js";

/** After a run that takes longer than this, we mention `--cache`. */
const SLOW_MS = 3000;

export interface CommandContext {
  host: Host;
  output: Output;
  options: Options;
  format: OutputFormat;
  /** The flags that a suggested command must repeat in order to count the same calls. */
  carriedFlags: string[];
  /** Tips about this run, to print after its result. */
  hints: string[];
}

/** Runs `work` on the paths, or on stdin if there are none. */
export async function withInput<Result>(
  { host, options, hints }: CommandContext,
  paths: string[],
  work: (input: LogInput) => Promise<Result>,
): Promise<Result> {
  const fromStdin = paths.length === 0 && !options.local;
  if (fromStdin && host.stdin.isTTY)
    throw new UserError("no log was given.", "Name a file or a folder, pipe a log in, or add --local.");
  let wouldCacheHelp = false;
  const started = Date.now();
  const result = await withProgress(host.stderr, (progress) =>
    work({
      paths: fromStdin ? [STDIN] : paths,
      host,
      progress,
      outputFile: fileBehind(host.stdout),
      onCacheable: () => (wouldCacheHelp = true),
    }),
  );
  if (host.stderr.isTTY && wouldCacheHelp && !options.cache && Date.now() - started > SLOW_MS)
    hints.push("with --cache, the next run reads only the files that have changed.");
  return result;
}

function fileBehind({ fd }: Stream): FileId | undefined {
  const stats = fd === undefined ? undefined : fstatSync(fd, { bigint: true });
  return stats?.isFile() ? stats : undefined;
}

/** What a view needs to know besides its result. */
export interface ViewOptions extends Options {
  /** The output is a Markdown or HTML page, which has room for more than a terminal. */
  isDocument: boolean;
  /** Builds a command to suggest, for the same logs. `words` come before the logs, and `flags` after them. */
  commandLine(words: string[], flags?: string[]): string;
}

export function viewOptions({ options, format, carriedFlags }: CommandContext, paths: string[]): ViewOptions {
  const cannotRepeat = paths.length > 3 || paths.includes(STDIN) || (paths.length === 0 && !options.local);
  // A path that starts with a dash would be read as an option.
  const logs = cannotRepeat ? ["LOG"] : paths.map((path) => (path.startsWith("-") ? `./${path}` : path));
  return {
    ...options,
    isDocument: format === "markdown" || format === "html",
    commandLine: (words, flags = []) =>
      ["first-try", ...words, ...logs, ...carriedFlags.map(maskSecrets), ...flags].map(shellQuote).join(" "),
  };
}

/** The step that follows any change to a tool. */
export const COMPARE_AFTERWARDS: NextStep = {
  label: "After the change, check it",
  command: "first-try compare OLD_LOG NEW_LOG",
};
