// The least that a Node program can do with a folder of transcripts: parse each line. Prints how many calls it saw.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const NEWLINE = 0x0a;
const root = process.argv[2];
const logs = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".jsonl"));

let calls = 0;
for (const log of logs) {
  const bytes = readFileSync(join(root, log));
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    if (JSON.parse(bytes.toString("utf8", start, end)).message?.content[0].type === "tool_use") calls++;
    start = end + 1;
  }
}
console.log(calls);
