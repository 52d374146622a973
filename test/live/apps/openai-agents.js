import { Agent, MCPServerStdio, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents";
import { approves, desk, key, prompt, save, TOOLS, url } from "./app.js";

setTracingDisabled(true);
const server = new MCPServerStdio({ name: "desk", ...desk, timeout: 1500 });
await server.connect();
const tools = TOOLS.map(({ name, description, schema, run, asksFirst }) =>
  tool({ name, description, parameters: schema, execute: run, needsApproval: asksFirst }),
);
const agent = new Agent({ name: "Clerk", model: "scripted", tools, mcpServers: [server] });
const runner = new Runner({ modelProvider: new OpenAIProvider({ baseURL: `${url}/v1`, apiKey: key }) });
const options = { maxTurns: 99, toolNotFoundBehavior: "return_error_to_model" };

let result = await runner.run(agent, prompt, options);
while (result.interruptions.length > 0) {
  for (const asked of result.interruptions) result.state[approves(asked.arguments) ? "approve" : "reject"](asked);
  result = await runner.run(agent, result.state, options);
}
await save("history.json", result.history);
await save("new-items.json", result.newItems);
await server.close();
