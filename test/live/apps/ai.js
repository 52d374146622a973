import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, isStepCount, readUIMessageStream, streamText, tool } from "ai";
import { append, approves, desk, key, loggingFetch, prompt, save, TOOLS, url } from "./app.js";

const streams = process.env.STREAM !== undefined;
const mcp = await createMCPClient({ transport: new Experimental_StdioMCPTransport(desk) });
const own = TOOLS.map(({ name, description, schema, run }) => [
  name,
  tool({ description, inputSchema: schema, execute: run }),
]);
const provider = createOpenAICompatible({
  name: "scripted",
  baseURL: `${url}/v1`,
  apiKey: key,
  fetch: streams ? fetch : loggingFetch,
});
const settings = {
  model: provider("scripted"),
  tools: { ...Object.fromEntries(own), ...(await mcp.tools()) },
  toolApproval: { remove_file: (args) => (approves(args) ? "approved" : "denied") },
  stopWhen: isStepCount(99),
  prompt,
};

if (streams) {
  const result = streamText(settings);
  const ui = result.toUIMessageStream({ onError: (error) => error.message ?? error });
  for await (const part of result.fullStream) append("stream.jsonl", part);
  await save("ui-messages.json", (await Array.fromAsync(readUIMessageStream({ stream: ui }))).slice(-1));
} else {
  const result = await generateText(settings);
  await save("result.json", result);
  await save("steps.json", result.steps);
}
await mcp.close();
