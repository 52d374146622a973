import { Command, MemorySaver } from "@langchain/langgraph";
import { MultiServerMCPClient } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { approves, desk, key, prompt, save, TOOLS, url } from "./app.js";

const mcp = new MultiServerMCPClient({
  servers: { desk: { transport: "stdio", ...desk } },
  prefixToolNameWithServerName: false,
});
const agent = createAgent({
  model: new ChatOpenAI({ model: "scripted", apiKey: key, configuration: { baseURL: `${url}/v1` } }),
  tools: [
    ...TOOLS.map(({ name, description, schema, run }) => tool(run, { name, description, schema })),
    ...(await mcp.getTools()),
  ],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { remove_file: true } })],
  checkpointer: new MemorySaver(),
});
const config = { configurable: { thread_id: "1" }, recursionLimit: 999 };

let state = await agent.invoke({ messages: [prompt] }, config);
while (state.__interrupt__ || state.messages.at(-1).invalid_tool_calls?.length > 0) {
  const decisions = state.__interrupt__?.[0].value.actionRequests.map(({ args }) => ({
    type: approves(args) ? "approve" : "reject",
  }));
  // Broken JSON ends a run, and the person has to ask again.
  state = await agent.invoke(decisions ? new Command({ resume: { decisions } }) : { messages: [prompt] }, config);
}
await save("state.json", state);
await save(
  "stored.json",
  state.messages.map((message) => message.toDict()),
);
await mcp.close();
