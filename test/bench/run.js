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
  const [generator, name] = kind === "transcripts" ? [kind, kind] : ["native", `${kind}.jsonl`];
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
const verdict = (met, target) => `${target}: ${met ? "met" : "**missed**"}`;

function faster(log, ours, name, peer, least) {
  const ratio = peer.seconds / ours.seconds;
  row(log, cost(ours), `${name}: ${cost(peer)}`, `${ratio.toFixed(1)}× as fast`, verdict(ratio >= least, `${least}×`));
}

function slower(log, ours, name, peer, most) {
  const ratio = ours.seconds / peer.seconds;
  row(log, cost(ours), `${name}: ${cost(peer)}`, `${ratio.toFixed(2)}× the time`, verdict(ratio <= most, `${most}×`));
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, median of ${RUNS}\n`);
row("log", "first-try", "peer", "ratio", "target");
row(...Array(5).fill("---"));

const sql = peers.hasDuckdb ? [peers.duckdb, peers.portableSql] : [];
const [lean, piped, script, duckdb] = race("lean", LINES, [peers.ours, peers.oursPiped, peers.python, ...sql]);
faster(`lean, ${lean.megabytes} MB`, lean, "Python", script, 4);
if (duckdb) slower("lean", lean, "DuckDB", duckdb, 1.8);
faster("lean, through a pipe", piped, "Python", script, 1.8);

const native = [lean, piped];
for (const [kind, least] of Object.entries({ spaced: 3, rich: 3, shuffled: 1.8 })) {
  const [ours, python] = race(kind, LINES, [peers.ours, peers.python]);
  faster(`${kind}, ${ours.megabytes} MB`, ours, "Python", python, least);
  native.push(ours);
}

const onTranscripts = [peers.oursCalls, peers.oursOnTerminal, peers.oursMistakes, peers.parseLoop];
const [table, shown, mistakes, loop] = race("transcripts", TRANSCRIPT_CALLS, onTranscripts);
slower(`transcripts, ${table.megabytes} MB`, table, "parse loop", loop, 1.6);
slower("transcripts, on a terminal", shown, "parse loop", loop, 1.6);
slower("transcripts, `mistakes`", mistakes, "the table", table, 1.3);

const [small, smallShown, empty] = race(
  "lean",
  250,
  [peers.oursTable, peers.oursOnTerminal, peers.emptyNode],
  7 * RUNS,
);
slower("250 lines", small, "`node -e 0`", empty, 5.5);
slower("250 lines, on a terminal", smallShown, "`node -e 0`", empty, 5.5);

const [tenth] = race("lean", LINES / 10, [peers.ours]);
const peak = Math.max(...native.map(({ mebibytes }) => mebibytes));
const growth = lean.mebibytes / tenth.mebibytes;
console.log(`\nPeak memory on native logs: ${Math.round(peak)} MiB (target ${verdict(peak <= 150, "150")}).`);
const folderPeak = Math.max(table.mebibytes, shown.mebibytes, mistakes.mebibytes);
console.log(`Peak memory on transcripts: ${Math.round(folderPeak)} MiB (target ${verdict(folderPeak <= 300, "300")}).`);
console.log(`For ten times the input: ${growth.toFixed(2)}× the memory (target ${verdict(growth <= 1.5, "1.5×")}).`);
console.log(`The counts agree.${duckdb ? "" : " DuckDB was not run: put the duckdb command on PATH."}`);
