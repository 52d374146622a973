// The programs that the benchmark runs. Each gives its time, its peak memory, and what it counted.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const HERE = "test/bench";
export const BIN = "bin/first-try.js";

/** The interpreter itself: a version manager's shim would add its own start-up. */
const PYTHON = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

export const hasDuckdb = spawnSync("duckdb", ["--version"]).status === 0;

/** The environment is bare, since a setting such as NODE_EXTRA_CA_CERTS can triple the start-up of Node. */
export function measure(command, env = {}) {
  const { status, output } = spawnSync(PYTHON, [`${HERE}/measure.py`, ...command], {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const [seconds, mebibytes] = output[3].split(" ").map(Number);
  return { status, out: output[1], err: output[2], seconds, mebibytes };
}

function peer(name, run, count) {
  return (log) => {
    const result = run(log);
    if (result.status !== 0) throw new Error(`${name} failed on ${log}: ${result.err}`);
    return { ...result, counts: count(result.out) };
  };
}

/** `{ tool: [successes, first tries] }`, summed over rows of [tool, successes, first tries]. */
function byTool(rows) {
  const counts = {};
  for (const [tool, successes, firstTries] of rows) {
    const [s, n] = counts[tool] ?? [0, 0];
    counts[tool] = [s + Number(successes), n + Number(firstTries)];
  }
  return counts;
}

const fromReport = (out) => byTool(JSON.parse(out).tools.map((row) => [row.tool, row.successes, row.firstTries]));
const fromLines = (out, pattern) => byTool([...out.matchAll(pattern)].map((match) => match.slice(1)));
const fromSql = (out) => byTool(JSON.parse(out).map((row) => [row.tool, row.successes, row.tries ?? row.first_tries]));
const node = (...args) => measure([process.execPath, ...args]);

export const ours = peer("first-try", (log) => node(BIN, "--json", log), fromReport);
export const oursPiped = peer(
  "first-try",
  (log) => measure(["sh", "-c", 'cat "$0" | "$1" "$2" --json', log, process.execPath, BIN]),
  fromReport,
);
export const oursTable = peer(
  "first-try",
  (log) => node(BIN, log),
  (out) => fromLines(out, /^(\S+) +(\d+)\/(\d+) /gm),
);
const callsIn = (out) => JSON.parse(out).totals.calls;
const uncounted = () => undefined;
export const oursCalls = peer("first-try", (log) => node(BIN, "--json", log), callsIn);
export const oursMistakes = peer("first-try mistakes", (log) => node(BIN, "mistakes", "--json", log), callsIn);
export const oursSuggest = peer("first-try suggest", (log) => node(BIN, "suggest", "--json", log), uncounted);
/** The second of two runs. */
export const oursCached = peer(
  "first-try mistakes --cache",
  (log) => {
    const env = { XDG_CACHE_HOME: mkdtempSync(join(tmpdir(), "first-try-cache-")) };
    const [, second] = [1, 2].map(() => measure([process.execPath, BIN, "mistakes", "--json", "--cache", log], env));
    rmSync(env.XDG_CACHE_HOME, { recursive: true });
    return second;
  },
  callsIn,
);
export const oursOnTerminal = peer(
  "first-try",
  (log) => node("--require", `./${HERE}/terminal.cjs`, BIN, log),
  uncounted,
);

export const python = peer(
  "the Python script",
  (log) => measure([PYTHON, `${HERE}/baseline.py`, log]),
  (out) => fromLines(out, /^(\S+) (\d+) (\d+)$/gm),
);
export const duckdb = peer(
  "DuckDB",
  (log) => measure(["duckdb", "-json", "-f", `${HERE}/duckdb.sql`], { LOG: log }),
  fromSql,
);
export const portableSql = peer(
  "the SQL of docs/performance.md",
  (log) => {
    const [, query] = /```sql\n(.*?)```/s.exec(readFileSync("docs/performance.md", "utf8"));
    return measure(["duckdb", "-json", "-c", `CREATE VIEW calls AS FROM read_json('${log}'); ${query}`]);
  },
  fromSql,
);
export const parseLoop = peer("the parse loop", (log) => node(`${HERE}/parse-loop.js`, log), Number);
export const emptyNode = peer("node", () => node("-e", "0"), uncounted);
