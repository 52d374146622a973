// Sends the model's calls to a server, and saves the traffic.
import { append, prompt, url } from "./app.js";

export async function relay(client, transport, callTool) {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    append("traffic.jsonl", message);
    return send(message, options);
  };
  transport.onmessage = (message) => append("traffic.jsonl", message);
  await client.connect(transport);
  const body = JSON.stringify({ messages: [prompt], tools: (await client.listTools()).tools });
  for (;;) {
    const { choices } = await (await fetch(`${url}/v1/chat/completions`, { method: "POST", body })).json();
    const calls = choices[0].message.tool_calls?.map((call) => call.function);
    if (!calls) return client.close();
    await Promise.allSettled(calls.map((call) => callTool({ name: call.name, arguments: JSON.parse(call.arguments) })));
  }
}
