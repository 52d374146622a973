import type { CommandContext } from "../commands/shared/context.js";
import type { ExitCode } from "../commands/shared/host.js";
import type { CommandName } from "../core/options/table.js";

// The commands that read logs, in the order of `--help`. Each is loaded only when it runs, which keeps start-up
// short.

interface Subcommand {
  name: CommandName;
  description: string;
  usage?: string;
  /** Its first argument is a tool's name, and not a path. */
  takesTool?: boolean;
  load(): Promise<(context: CommandContext, args: string[]) => Promise<ExitCode>>;
}

export const SUBCOMMANDS: Subcommand[] = [
  {
    name: "explain",
    description: "show why one tool fails, with examples",
    takesTool: true,
    load: async () => (await import("../commands/explain/command.js")).explain,
  },
  {
    name: "suggest",
    description: "find which argument trips the model, and what to change",
    load: async () => (await import("../commands/suggest/command.js")).suggest,
  },
  {
    name: "mistakes",
    description: "find what a coding agent keeps getting wrong, with rules for it",
    load: async () => (await import("../commands/mistakes/command.js")).mistakes,
  },
  {
    name: "replay",
    description: "check the logged calls against a new schema",
    load: async () => (await import("../commands/replay/command.js")).replay,
  },
  {
    name: "compare",
    description: "tell whether a change helped, from logs before and after it",
    usage: [
      "[options] BEFORE AFTER",
      "       first-try compare --at TIME [options] [PATH...]",
      "       first-try compare --split KEY=A,B [options] [PATH...]",
    ].join("\n"),
    load: async () => (await import("../commands/compare/command.js")).compare,
  },
  {
    name: "export",
    description: "convert any log to one JSON line for each call",
    load: async () => (await import("../commands/export/command.js")).exportLines,
  },
];

export const RECORD = { name: "record", description: "run an MCP server, and save its calls as a log" };
