// Codex with a model that calls every tool from a script.
import codex, { patchOf, pollOf, runCodex } from "./codex.js";

const scriptOf = (tool, args) => `text(await tools.${tool}(${JSON.stringify(args)}))`;
const script = (tool, args) => ({ tool: "exec", input: scriptOf(tool, args), as: tool });
const shell = (cmd) => script("exec_command", { cmd });

export default {
  packages: codex.packages,
  isAgent: true,
  tools: {
    shell,
    edit: (...change) => script("apply_patch", patchOf(...change)),
    caught: (...change) => ({
      tool: "exec",
      input: `text(await Promise.allSettled([tools.apply_patch(${JSON.stringify(patchOf(...change))})]))`,
      as: "apply_patch",
    }),
    refused: () => shell("touch forbidden"),
    slow: () => script("mcp__desk__watch_ticket", { id: "T-1" }),
    background: (cmd) => script("exec_command", { cmd, yield_time_ms: 300 }),
    poll: () => ({ tool: "exec", input: (given) => scriptOf("write_stdin", pollOf(given)), as: "write_stdin" }),
    mcp: (tool, args) => script(`mcp__desk__${tool}`, args),
    forks: true,
  },
  limits: codex.limits,
  run: (stage) => runCodex("gpt-6-sol", stage),
};
