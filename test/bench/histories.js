// Writes message histories in OpenAI's shape, one session to a line. Usage: node histories.js CALLS FILE
import { appendFileSync } from "node:fs";
import { word } from "../word.js";

const [calls, path] = [Number(process.argv[2]), process.argv[3]];
const CALLS_PER_SESSION = 10;

/** One call in eleven sends a list for one value, and one in seventeen guesses a word. */
function exchange(index) {
  const file = `/srv/${word(index)}.txt`;
  const args = {
    path: index % 11 === 0 ? [file] : file,
    mode: index % 17 === 0 ? "quick" : "full",
    range: { from: index % 90, to: 100 },
  };
  let content = JSON.stringify({
    lines: Array.from({ length: 60 }, (_, line) => `${word(index + line)} is on this line`),
  });
  if (args.mode === "quick") content = "Error: that mode cannot be used";
  if (Array.isArray(args.path)) content = "Error: path: expected string, got array";
  const call = {
    id: `call_${index}`,
    type: "function",
    function: { name: `tool_${Math.floor(index / 5) % 20}`, arguments: JSON.stringify(args) },
  };
  return [
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content },
  ];
}

for (let first = 0; first < calls; first += CALLS_PER_SESSION) {
  const exchanges = Array.from({ length: CALLS_PER_SESSION }, (_, index) => exchange(first + index));
  appendFileSync(
    path,
    `${JSON.stringify({ messages: [{ role: "user", content: `Task ${first}` }, ...exchanges.flat()] })}\n`,
  );
}
