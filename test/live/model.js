// A model on loopback that plays a script.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { PROMPTS } from "./scenes.js";
import { wireFor } from "./wires.js";

const newId = () => randomUUID().replaceAll("-", "").slice(0, 20);

/** A request with no tools asks for a title or the like. A subagent sees its own prompt and not the person's. */
function threadOf(request, raw) {
  const hasTools = /"(tools|previous_message_id)":/.test(raw) && request.tools?.length !== 0;
  if (!hasTools) return undefined;
  return raw.includes(PROMPTS.subagent) && !raw.includes(PROMPTS.main) ? "subagent" : "main";
}

/** `script` has a list of replies for each thread, and a reply is a list of calls. They are taken from it as they are played. */
export async function startModel(script, project) {
  /** The first request of each thread: all that the maker tells a model before any call. */
  const prompts = {};
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const [path] = incoming.url.split("?");
    const wire = wireFor(path);
    if (!wire) return response.writeHead(404).end("{}");
    const request = JSON.parse(raw);
    const thread = threadOf(request, raw);
    const planned = script[thread]?.shift() ?? [];
    const given = (value) => (typeof value === "function" ? value({ request: raw, project }) : value);
    const calls = planned.map((call) => ({
      ...call,
      args: given(call.args),
      input: given(call.input),
      id: `call_${newId()}`,
    }));
    prompts[thread] ??= request;

    const { body, events } = wire({ id: newId(), calls }, request);
    if (!request.stream && !path.includes("stream")) {
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, prompts, stop };
}
