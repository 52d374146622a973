// A program on the Claude Agent SDK, which refuses a call in its own words.
import { query } from "@anthropic-ai/claude-agent-sdk";
import { append, approves, prompt } from "./app.js";

const canUseTool = async (_, input) =>
  approves(input) ? { behavior: "allow", updatedInput: input } : { behavior: "deny", message: "Not that one, thanks." };

for await (const message of query({
  prompt,
  options: { canUseTool, permissionMode: "default", persistSession: false },
})) {
  append("stream.jsonl", message);
}
