// What each command is given, and the two steps that they all share: getting their input and printing their result.

import { fstatSync } from "node:fs";
import type { Options, OutputFormat } from "../../core/options/table.js";
import { UserError } from "../../core/user-error.js";
import type { FileId } from "../../read/input/each-once.js";
import { STDIN } from "../../read/input/paths.js";
import { RENDERERS, type Views } from "../../render/renderers.js";
import type { LogInput } from "../../scan/input.js";
import { type Host, type Stream, usesColour } from "./host.js";
import { withoutSecrets } from "./mask-result.js";
import type { Output } from "./output.js";
import { withProgress } from "./progress.js";

/** After a run that takes longer than this, we mention `--cache`. */
const SLOW_MS = 3000;

export interface CommandContext {
  host: Host;
  output: Output;
  options: Options;
  format: OutputFormat;
}

/** Runs `work` on the paths, or on stdin if there are none. */
export async function withInput<Result>(
  { host, options, output }: CommandContext,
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
    await output.warn(["with --cache, the next run reads only the files that have changed."]);
  return result;
}

function fileBehind({ fd }: Stream): FileId | undefined {
  const stats = fd === undefined ? undefined : fstatSync(fd, { bigint: true });
  return stats?.isFile() ? stats : undefined;
}

/**
 * Every result leaves through this function. It masks secrets, prints the result in the chosen format, and then writes
 * the warnings to stderr, so that they are the last thing on the screen.
 */
export async function printResult<Result>(
  context: CommandContext,
  result: Result,
  viewsOf: (masked: Result) => Views,
): Promise<void> {
  const { host, output, format, options } = context;
  const { stdout, env } = host;
  const views = viewsOf(withoutSecrets(result, options.examples === 0));
  const screen = { columns: stdout.isTTY ? stdout.columns || 80 : undefined, colour: usesColour(stdout, env) };
  await output.print(await RENDERERS[format](views, screen));
  await output.warnUnmasked([...views.page.alerts, ...(views.page.verdict ?? [])]);
}
