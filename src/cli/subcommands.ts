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
    description: "one TOOL's causes, examples and fixes",
    takesTool: true,
    load: async () => (await import("../commands/explain/command.js")).explain,
  },
  {
    name: "mistakes",
    description: "what keeps going wrong, with evidence and advice",
    load: async () => (await import("../commands/mistakes/command.js")).mistakes,
  },
  {
    name: "replay",
    description: "would a schema change help? Check logged calls against it",
    load: async () => (await import("../commands/replay/command.js")).replay,
  },
  {
    name: "compare",
    description: "BEFORE and AFTER: did a change help?",
    usage: [
      "[options] BEFORE AFTER",
      "       first-try compare --at TIME [options] [PATH...]",
      "       first-try compare --split KEY=A,B [options] [PATH...]",
    ].join("\n"),
    load: async () => (await import("../commands/compare/command.js")).compare,
  },
  {
    name: "export",
    description: "any log as native lines",
    load: async () => (await import("../commands/export/command.js")).exportLines,
  },
];
