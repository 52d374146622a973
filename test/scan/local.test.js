// `--local`: where each agent's logs are found, and how a database is read.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildStore, hasSqlite } from "../stores.js";
import { cli, counts, folder, json } from "../support.js";

const fixture = (path) => readFileSync(`fixtures/formats/${path}`);

test.each([
  ["XDG_CONFIG_HOME", "claude/projects/shop/s.jsonl", "claude/stream.jsonl"],
  ["CODEX_HOME", "sessions/s.jsonl", "codex/forks/1.jsonl"],
  ["GEMINI_CLI_HOME", ".gemini/tmp/shop/chats/s.jsonl", "gemini/chat.jsonl"],
  ["QWEN_HOME", "projects/shop/chats/s.jsonl", "qwen/chat.jsonl"],
  ["QWEN_RUNTIME_DIR", "projects/shop/subagents/s/agent.jsonl", "qwen/chat.jsonl"],
  ["COPILOT_HOME", "session-state/s/events.jsonl", "copilot/events.jsonl"],
  ["PI_CODING_AGENT_DIR", "sessions/shop/s.jsonl", "pi/session.jsonl"],
  ["PI_CODING_AGENT_SESSION_DIR", "s.jsonl", "pi/session.jsonl"],
  ["OPENCLAW_STATE_DIR", "agents/main/sessions/s.jsonl", "pi/session.jsonl"],
  ["OPENCLAW_HOME", ".openclaw-work/agents/main/sessions/s.jsonl", "pi/session.jsonl"],
])("%s leads to %s, with or without a ~", async (variable, path, log) => {
  const home = folder({ [`moved/${path}`]: fixture(log) });
  for (const value of [join(home, "moved"), "~/moved"]) {
    const { sources } = await json(["--local"], { env: { HOME: home, [variable]: value } });
    expect(sources.map(({ file }) => file)).toEqual([join(home, "moved", path)]);
  }
});

const STORE = ".local/share/opencode/opencode.db";

const part = (id, exit) => ({
  table: "part",
  row: {
    id,
    message_id: `m${id}`,
    session_id: "s",
    data: { type: "tool", tool: "bash", callID: id, state: { status: "completed", input: {}, metadata: { exit } } },
  },
});
const message = (id) => ({ table: "message", row: { id: `m${id}`, session_id: "s", time_created: id, data: {} } });
const ROWS = [
  { table: "session", row: { id: "s", parent_id: null, directory: "/home/me/shop", time_created: 1 } },
  ...[message("1"), part("1", 2), message("2"), part("2", 0)],
];

const filesIn = (home) =>
  readdirSync(join(home, STORE, "..")).map((name) => [name, statSync(join(home, STORE, "..", name)).size]);

describe.runIf(hasSqlite)("where Node has SQLite", () => {
  test.each([
    ["has ended", true],
    ["is running", false],
  ])("the database of an agent that %s is read whole, and left as it was", async (_, isClosed) => {
    const home = folder();
    const database = buildStore(join(home, STORE), ROWS);
    if (isClosed) database.close();
    const before = filesIn(home);
    expect(counts(await json(["--local"], { env: { HOME: home } }))).toEqual({ bash: "0/1 +1" });
    expect(filesIn(home)).toEqual(before);
    if (!isClosed) database.close();
  });

  test("OPENCODE_DB names the database", async () => {
    const home = folder();
    buildStore(join(home, "data/opencode/opencode-work.db"), ROWS).close();
    const env = { HOME: home, XDG_DATA_HOME: join(home, "data"), OPENCODE_DB: "opencode-work.db" };
    expect(counts(await json(["--local"], { env }))).toEqual({ bash: "0/1 +1" });
  });
});

test("a database that cannot be read is named, with the way out", async () => {
  const home = folder({ [STORE]: "no database", ".pi/agent/sessions/s.jsonl": fixture("pi/session.jsonl") });
  const { code, err } = await cli(["--local"], { env: { HOME: home } });
  expect([code, err]).toEqual([0, expect.stringMatching(/skipped .*opencode\.db: .*opencode session export SESSION/)]);
  expect(err).toMatch(hasSqlite ? /SQLite cannot read it/ : /needs Node 22\.15/);
});
