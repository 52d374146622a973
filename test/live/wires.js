// The four APIs that programs use to reach a model. Each turns a reply, `{ id, calls }`, into a whole body and into
// the events of a stream. A reply without calls says "Done." A call's `args` may be text that is not JSON.

const TEXT = "Done.";
const asText = (args) => (typeof args === "string" ? args : JSON.stringify(args));

function chat({ id, calls }, { model }) {
  const toolCalls = calls.map(({ id, tool, args }, index) => ({
    index,
    id,
    type: "function",
    function: { name: tool, arguments: asText(args) },
  }));
  const message = {
    role: "assistant",
    ...(calls.length > 0 ? { content: null, tool_calls: toolCalls } : { content: TEXT }),
  };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = { ...head, object: "chat.completion.chunk" };
  return {
    body: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ],
  };
}

function responses({ id, calls }, { model }) {
  const items = calls.map(({ id, tool, namespace, args, input }) => ({
    id: `fc_${id}`,
    call_id: id,
    name: tool,
    namespace,
    status: "completed",
    ...(input === undefined ? { type: "function_call", arguments: asText(args) } : { type: "custom_tool_call", input }),
  }));
  const content = [{ type: "output_text", text: TEXT, annotations: [] }];
  const output =
    items.length > 0 ? items : [{ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content }];
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  const body = {
    id: `resp_${id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    status: "completed",
    model,
    output,
    usage,
  };
  return {
    body,
    events: [
      { type: "response.created", response: { ...body, status: "in_progress", output: [] } },
      ...output.flatMap((item, output_index) =>
        ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
      ),
      { type: "response.completed", response: body },
    ],
  };
}

function anthropic({ id, calls }, { model }) {
  const uses = calls.map(({ id, tool, args }) => ({ type: "tool_use", id, name: tool, input: args }));
  const content = uses.length > 0 ? uses : [{ type: "text", text: TEXT }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const stop_reason = uses.length > 0 ? "tool_use" : "end_turn";
  const body = { id: `msg_${id}`, type: "message", role: "assistant", model, content, stop_reason, usage };
  const blockEvents = (block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: asText(block.input) }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  };
  return {
    body,
    events: [
      { type: "message_start", message: { ...body, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ],
  };
}

function gemini({ id, calls }) {
  const parts = calls.map(({ id, tool, args }) => ({ functionCall: { id, name: tool, args } }));
  const content = { role: "model", parts: parts.length > 0 ? parts : [{ text: TEXT }] };
  const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
  const body = { responseId: id, candidates: [{ index: 0, content, finishReason: "STOP" }], usageMetadata };
  return { body, events: [body] };
}

const PATHS = [
  [/\/chat\/completions$/, chat],
  [/\/responses$/, responses],
  [/\/messages$/, anthropic],
  [/generateContent$/i, gemini],
];

/** Undefined for any other request, such as one for the list of models. */
export function wireFor(path) {
  return PATHS.find(([pattern]) => pattern.test(path))?.[1];
}
