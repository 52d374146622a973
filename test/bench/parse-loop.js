// The least that a Node program can do with a transcript: parse each line. Prints how many calls it saw.
import { createReadStream } from "node:fs";

let [calls, unfinished] = [0, ""];
for await (const text of createReadStream(process.argv[2], { encoding: "utf8", highWaterMark: 2 ** 20 })) {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop();
  for (const line of lines) if (JSON.parse(line).type === "assistant") calls++;
}
console.log(calls);
