// Saves a run's logs in fixtures/live/, cut down to their calls, so that `npm test` can read them again.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { INSTALLED } from "./install.js";
import { PROMPTS } from "./scenes.js";

/** A text that shares this many characters with a maker's prompt is a piece of it. */
const PIECE = 40;
/** A result keeps both of its ends, where its outcome is written. */
const END = 160;
/** Outside a call's records, a longer text is the maker's. */
const SHORT = 100;
/** Histories that repeat themselves at every step are kept whole, and compressed. */
const MAX_PLAIN = 60_000;
/** Definitions, prompts and accounts. */
const DROPPED =
  /^(tools|shape|usage|usageMetadata|tokens|headers|toolTelemetry|rendered|description|stack)$|instructions|prompt$/i;
const ABOUT_A_CALL = /call_[\da-f]{20}|task.notification|"jsonrpc"|"item"/;

const HOME = "/home/me";

/** Agents also name a folder after the project's path, with dashes. Stack traces name the installed packages. */
const withoutMachine = (text, root) =>
  text
    .replaceAll(root, HOME)
    .replaceAll(root.replace(/\W/g, "-"), "-home-me")
    .replaceAll(INSTALLED, `${HOME}/programs`);

function cutter(root, prompts) {
  const text = JSON.stringify(prompts);
  const isPrompt = (value) =>
    value.length > PIECE && !value.includes(HOME) && text.includes(JSON.stringify(value.slice(0, PIECE)).slice(1, -1));
  const cutText = (value, isCall) => {
    if (isCall && value.includes("<task-notification>")) return value.slice(value.indexOf("<task-notification>"));
    if (isPrompt(value) || (!isCall && value.length > SHORT)) return "";
    // OpenClaw puts its own instructions before a result that comes from outside.
    const said = value.replace(/^SECURITY NOTICE[\s\S]*?\n\n\n/, "");
    return said.length > 3 * END ? `${said.slice(0, END)}…${said.slice(-END)}` : said;
  };
  return (record) => {
    const whole = withoutMachine(JSON.stringify(record), root);
    const isCall = ABOUT_A_CALL.test(whole);
    return JSON.stringify(JSON.parse(whole), (key, value) => {
      if (DROPPED.test(key) && !Object.values(PROMPTS).includes(value) && !`${value}`.startsWith("<task-"))
        return undefined;
      return typeof value === "string" ? cutText(value, isCall) : value;
    });
  };
}

/** Every record of a call, and the first two of each other kind, which must raise no false alarm. */
function thinned(records) {
  const seen = new Map();
  return records.filter((record) => {
    const kind = [
      record.type,
      record.subtype,
      record.payload?.type,
      record.attachment?.type,
      Object.keys(record)[0],
    ].join();
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return (
      !ECHO.test(kind) && (ABOUT_A_CALL.test(JSON.stringify(record)) || STRUCTURE.test(kind) || seen.get(kind) <= 2)
    );
  });
}
/** Copies of whole requests. */
const ECHO = /^(api-request|model\.|system\.message)|prompt_snapshot|world_state/;
const STRUCTURE = /^(session|user|system|thread|message|step-start|start-step|,)/;

/** Lines, or pretty-printed documents one after another. */
function recordsIn(text) {
  return text
    .split(/\n(?=[{[])/)
    .filter((piece) => piece.trim())
    .map((piece) => JSON.parse(piece));
}

/** A database is saved as its rows, from which the tests build it again. */
function rowsIn(path, node) {
  const dump = join("test", "live", "dump-store.js");
  return recordsIn(execFileSync(node, ["--no-warnings", dump, path], { encoding: "utf8", maxBuffer: 2 ** 28 }));
}

export function saveLogs(name, root, { node, prompts }) {
  const folder = join("fixtures", "live", name);
  const cut = cutter(root, prompts);
  const report = execFileSync(node, ["bin/first-try.js", "--local", "--json", "fixtures/calls.jsonl"], {
    env: { HOME: join(root, "home") },
    stdio: "pipe",
  });
  const local = JSON.parse(report)
    .sources.map(({ file }) => file)
    .filter((file) => file.startsWith(root));
  rmSync(folder, { recursive: true, force: true });
  for (const path of [...local, ...readdirSync(join(root, "logs")).map((log) => join(root, "logs", log))]) {
    const isStore = /\.(db|sqlite)$/.test(path);
    const records = isStore ? rowsIn(path, node) : thinned(recordsIn(readFileSync(path, "utf8")));
    const text = records.map((record) => `${cut(record)}\n`).join("");
    const saved = join(folder, withoutMachine(relative(root, path), root)) + (isStore ? ".rows" : "");
    mkdirSync(dirname(saved), { recursive: true });
    if (text.length > MAX_PLAIN && !isStore) writeFileSync(`${saved}.gz`, gzipSync(text));
    else writeFileSync(saved, text);
  }
}
