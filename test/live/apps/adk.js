import { FunctionTool, Gemini, InMemoryRunner, LlmAgent, MCPToolset } from "@google/adk";
import { approves, desk, key, prompt, save, TOOLS } from "./app.js";

const mcp = new MCPToolset({ type: "StdioConnectionParams", serverParams: desk });
const own = TOOLS.map(
  ({ name, description, schema, run, asksFirst }) =>
    new FunctionTool({ name, description, parameters: schema, execute: run, requireConfirmation: asksFirst }),
);
const agent = new LlmAgent({
  name: "clerk",
  model: new Gemini({ model: "gemini-2.5-pro", apiKey: key }),
  tools: [...own, mcp],
});
const runner = new InMemoryRunner({ agent, appName: "shop" });
const { id: sessionId } = await runner.sessionService.createSession({ appName: "shop", userId: "me" });

const confirmation = ({ id, name, args }) => ({
  functionResponse: { id, name, response: { confirmed: approves(args) } },
});
for (let parts = [{ text: prompt }]; parts.length > 0; ) {
  const events = await Array.fromAsync(
    runner.runAsync({ userId: "me", sessionId, newMessage: { role: "user", parts } }),
  );
  const calls = events.flatMap(({ content }) => content?.parts ?? []).map(({ functionCall }) => functionCall);
  const asked = calls.filter((call) => call?.name === "adk_request_confirmation");
  // An unknown tool ends a run, and the person has to ask again.
  parts = events.at(-1).errorMessage ? [{ text: prompt }] : asked.map(confirmation);
}
const session = await runner.sessionService.getSession({ appName: "shop", userId: "me", sessionId });
await save("session.json", session);
await save(
  "contents.json",
  session.events.flatMap(({ content }) => content ?? []),
);
await mcp.close();
