// Sends the model's calls to a server.
import { prompt, url } from "./app.js";

export async function relay(client, transport, callTool) {
  await client.connect(transport);
  const body = JSON.stringify({ messages: [prompt], tools: (await client.listTools()).tools });
  for (;;) {
    const { choices } = await (await fetch(`${url}/v1/chat/completions`, { method: "POST", body })).json();
    const calls = choices[0].message.tool_calls?.map((call) => call.function);
    if (!calls) return client.close();
    await Promise.allSettled(calls.map((call) => callTool({ name: call.name, arguments: JSON.parse(call.arguments) })));
  }
}
