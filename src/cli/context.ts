// What each command is given, and the steps that they share.
import type { Options } from "../options.js";
import { STDIN } from "../read/paths.js";
import { painter } from "../report/colour.js";
import { toJson } from "../report/safe.js";
import type { Sheet } from "../report/sheet.js";
import type { Input } from "../run/scan.js";
import { UserError } from "../user-error.js";
import { type Host, usesColour } from "./host.js";
import type { Output } from "./output.js";
import { withProgress } from "./progress.js";

export const OUTPUT_FORMATS = ["table", "json", "csv", "markdown", "html"] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export interface Context {
  host: Host;
  output: Output;
  options: Options;
  format: OutputFormat;
}

/** Runs `work` on the paths, or on stdin if there are none. */
export function reading<Result>(
  { host, options }: Context,
  paths: string[],
  work: (input: Input) => Promise<Result>,
): Promise<Result> {
  const fromStdin = paths.length === 0 && !options.local;
  if (fromStdin && host.stdin.isTTY)
    throw new UserError("no log was given.", "Name a file or a folder, pipe a log in, or add --local.");
  return withProgress(host.stderr, (progress) =>
    work({ paths: fromStdin ? [STDIN] : paths, host, ...(progress && { progress }) }),
  );
}

export interface Views {
  json: unknown;
  csv(writers: typeof import("../report/csv.js")): string;
  sheet: Sheet;
}

/** Prints the result in the chosen format, and then its alerts to stderr, where they are seen last. */
export async function show(context: Context, views: Views): Promise<void> {
  await context.output.print(await render(context, views));
  await context.output.say(views.sheet.alerts);
}

// Each renderer is loaded when it is used, since start-up is most of a small run.
async function render({ format, host: { stdout, env } }: Context, { json, csv, sheet }: Views): Promise<string> {
  if (format === "json") return toJson(json, 2);
  if (format === "csv") return csv(await import("../report/csv.js"));
  if (format === "markdown") return (await import("../report/markdown.js")).markdown(sheet);
  if (format === "html") return (await import("../report/html.js")).html(sheet);
  const paint = painter(usesColour(stdout, env));
  if (!stdout.isTTY) return (await import("../report/plain.js")).plain(sheet, paint);
  return (await import("../report/terminal.js")).terminal(sheet, stdout.columns || 80, paint);
}
