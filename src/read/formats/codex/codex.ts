// Reads Codex CLI's session files, which it calls rollouts, and the output of `codex exec --json`.

import { join } from "node:path";
import { asText, dig, isObject } from "../../../text/json.js";
import { type LogFormat, sureIf } from "../../format.js";
import { isCodexTool } from "./outputs.js";
import { RolloutReader } from "./rollout.js";
import { ExecStream } from "./stream.js";

const ROLLOUT_TYPES = new Set<unknown>(["session_meta", "turn_context", "response_item", "event_msg", "compacted"]);

const isStreamed = (record: unknown): boolean =>
  dig(record, "type") === "thread.started" ||
  (/^item\./.test(asText(dig(record, "type"))) && isObject(dig(record, "item")));

export const codex: LogFormat = {
  name: "codex",
  agentName: "Codex",
  shells: { shell: "host", shell_command: "host", exec_command: "host" },
  isBuiltIn: isCodexTool,
  logFolders: (home, env) =>
    ["sessions", "archived_sessions"].map((name) => join(env.CODEX_HOME || join(home, ".codex"), name)),
  hasStderr: isStreamed,
  recognise: (record) =>
    sureIf((ROLLOUT_TYPES.has(dig(record, "type")) && isObject(dig(record, "payload"))) || isStreamed(record)),
  open(log) {
    const [rollouts, stream] = [new RolloutReader(log), new ExecStream(log)];
    return {
      read: (record, place) => (isStreamed(record) ? stream : rollouts).read(record, place),
      end() {
        rollouts.end();
        stream.end();
      },
    };
  },
};
