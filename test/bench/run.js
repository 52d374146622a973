// Times this program beside its peers, and fails if their counts differ. usage: npm run bench -- [--lines N] [--runs N]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as peers from "./peers.js";

const { values } = parseArgs({
  options: { lines: { type: "string", default: "5000000" }, runs: { type: "string", default: "3" } },
});
const [LINES, RUNS] = [Number(values.lines), Number(values.runs)];
/** At the default size, some 300 MB of transcripts. */
const TRANSCRIPT_CALLS = LINES / 125;

const root = mkdtempSync(join(tmpdir(), "first-try-bench-"));
process.on("exit", () => rmSync(root, { recursive: true }));
process.on("SIGINT", () => process.exit(130));

/** Runs the programs in turn on a fresh log, so that a slow spell hits them alike. Gives each one's median run. */
function race(kind, calls, programs, runs = RUNS) {
  const generator = kind === "transcripts" || kind === "histories" ? kind : "native";
  const name = kind === "transcripts" ? kind : `${kind}.jsonl`;
  const log = join(root, name);
  execFileSync(process.execPath, [`test/bench/${generator}.js`, `${Math.ceil(calls)}`, log, kind]);
  const rounds = Array.from({ length: runs }, () => programs.map((program) => program(log)));
  for (const { counts } of rounds.flat()) if (counts !== undefined) assert.deepEqual(counts, rounds[0][0].counts);
  const sizes = readdirSync(root, { recursive: true }).map((file) => statSync(join(root, file)).size);
  const megabytes = Math.round(sizes.reduce((sum, size) => sum + size) / 1e6);
  rmSync(log, { recursive: true });
  return programs.map((_, index) => {
    const all = rounds.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds);
    return { ...all[runs >> 1], mebibytes: Math.max(...all.map((one) => one.mebibytes)), megabytes };
  });
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const cost = ({ seconds, mebibytes }) => `${seconds.toPrecision(3)} s, ${Math.round(mebibytes)} MiB`;

function beside(log, ours, name, peer) {
  row(log, cost(ours), `${name}: ${cost(peer)}`, `${(ours.seconds / peer.seconds).toFixed(2)}×`);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, median of ${RUNS}\n`);
row("log", "first-try", "peer", "our time to the peer's");
row(...Array(4).fill("---"));

const sql = peers.hasDuckdb ? [peers.duckdb, peers.portableSql] : [];
const [lean, piped, script, duckdb] = race("lean", LINES, [peers.ours, peers.oursPiped, peers.python, ...sql]);
beside(`lean, ${lean.megabytes} MB`, lean, "Python", script);
if (duckdb) beside("lean", lean, "DuckDB", duckdb);
beside("lean, through a pipe", piped, "Python", script);

for (const kind of ["spaced", "rich", "shuffled"]) {
  const [ours, python] = race(kind, LINES, [peers.ours, peers.python]);
  beside(`${kind}, ${ours.megabytes} MB`, ours, "Python", python);
}

const onTranscripts = [
  peers.oursCalls,
  peers.oursOnTerminal,
  peers.oursMistakes,
  peers.oursCached,
  peers.oursSuggest,
  peers.parseLoop,
];
const [table, shown, mistakes, cached, suggested, loop] = race("transcripts", TRANSCRIPT_CALLS, onTranscripts);
beside(`transcripts, ${table.megabytes} MB`, table, "parse loop", loop);
beside("transcripts, on a terminal", shown, "parse loop", loop);
beside("transcripts, `mistakes`", mistakes, "parse loop", loop);
beside("transcripts, `mistakes --cache` again", cached, "parse loop", loop);
beside("transcripts, `suggest`", suggested, "our table", table);

const [counted, suggestions] = race("histories", LINES / 50, [peers.oursCalls, peers.oursSuggest]);
beside(`histories, ${counted.megabytes} MB, \`suggest\``, suggestions, "our table", counted);

const [small, smallShown, empty] = race(
  "lean",
  250,
  [peers.oursTable, peers.oursOnTerminal, peers.emptyNode],
  7 * RUNS,
);
beside("250 lines", small, "`node -e 0`", empty);
beside("250 lines, on a terminal", smallShown, "`node -e 0`", empty);

const [tenth] = race("lean", LINES / 10, [peers.ours]);
console.log(`\nTen times as many lean lines take ${(lean.mebibytes / tenth.mebibytes).toFixed(2)}× the memory.`);
console.log(`The counts agree.${duckdb ? "" : " DuckDB was not run: put the duckdb command on PATH."}`);
