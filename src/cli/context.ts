// What each command is given, and the steps that they share.

import { STDIN } from "../input/paths.js";
import type { OutputFormat } from "../model/option-table.js";
import type { Options } from "../model/options.js";
import { UserError } from "../model/user-error.js";
import type { Views } from "../present/renderers.js";
import { RENDERERS } from "../present/renderers.js";
import { withoutSecrets } from "../present/secrets.js";
import type { Input } from "../run/scan.js";
import { type Host, usesColour } from "./host.js";
import type { Output } from "./output.js";
import { withProgress } from "./progress.js";

const SLOW_MS = 3000;

export interface Context {
  host: Host;
  output: Output;
  options: Options;
  format: OutputFormat;
}

/** Runs `work` on the paths, or on stdin if there are none. */
export async function reading<Result>(
  { host, options, output }: Context,
  paths: string[],
  work: (input: Input) => Promise<Result>,
): Promise<Result> {
  const fromStdin = paths.length === 0 && !options.local;
  if (fromStdin && host.stdin.isTTY)
    throw new UserError("no log was given.", "Name a file or a folder, pipe a log in, or add --local.");
  let wouldCacheHelp = false;
  const started = Date.now();
  const result = await withProgress(host.stderr, (progress) =>
    work({ paths: fromStdin ? [STDIN] : paths, host, progress, onCacheable: () => (wouldCacheHelp = true) }),
  );
  if (host.stderr.isTTY && wouldCacheHelp && !options.cache && Date.now() - started > SLOW_MS)
    await output.say(["with --cache, the next run reads only the files that have changed."]);
  return result;
}

/** The one exit for a result: masks it, prints it in the chosen format, and then its alerts to stderr, where they are seen last. */
export async function show<Result>(
  context: Context,
  result: Result,
  viewsOf: (masked: Result) => Views,
): Promise<void> {
  const {
    host: { stdout, env },
    output,
    format,
    options,
  } = context;
  const views = viewsOf(withoutSecrets(result, options.examples === 0));
  const screen = { columns: stdout.isTTY ? stdout.columns || 80 : undefined, colour: usesColour(stdout, env) };
  await output.print(await RENDERERS[format](views, screen));
  await output.sayMasked([...views.sheet.alerts, ...(views.sheet.verdict ?? [])]);
}
