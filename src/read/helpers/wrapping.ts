// Removes the wrappers that frameworks and agents put around a tool's own text, so that we can judge the result by what
// is inside.
import { asText, dig, firstOf, isObject, parseJson } from "../../text/json.js";

/** The text of a result, given as a string, as content blocks or as any other value. */
export function textOf(content: unknown): string {
  const blocks = dig(content, "type") === "text" ? [content] : content;
  const isBlock = (block: unknown): boolean =>
    typeof block === "string" || (isObject(block) && ("type" in block || Object.keys(block).length === 1));
  if (!Array.isArray(blocks) || !blocks.every(isBlock)) return asText(content);
  const texts = blocks.map((block) => (typeof block === "string" ? block : asText(firstOf(block, "text", "json"))));
  return texts.filter(Boolean).join("\n");
}

/** Matches Cline's header, such as `[read_file for 'a.txt'] Result:`, and Gemini CLI's opening tag. */
const FRAME_START = /^(?:\[\w+[^\n]*\] Result:|<untrusted_context>)/;
const FRAME_END = "</untrusted_context>";
/**
 * Matches the start of a JSON wrapper, such as `[{"type":`. We do not parse other JSON here, because it may be long.
 */
const JSON_WRAPPER = /^\[?\s*\{\s*"(?:type|text|content|result|output|_?meta|annotations)"/;

const isTextBlock = (block: unknown): boolean => /^(input_|output_)?text$/.test(asText(dig(block, "type")));

/** Whether a result is an MCP result's text blocks, as they are or as JSON, without the `isError` that went with them. */
export function isBareBlocks(content: unknown): boolean {
  if (typeof content !== "string") return Array.isArray(content) && content.some(isTextBlock);
  return JSON_WRAPPER.test(content) && [parseJson(content)].flat().some(isTextBlock);
}

/** The text inside one layer of wrapping, or undefined if there is none. */
function unwrapOnce(text: string): string | undefined {
  if (FRAME_START.test(text) || text.endsWith(FRAME_END)) {
    const inner = text.endsWith(FRAME_END) ? text.slice(0, -FRAME_END.length) : text;
    return inner.replace(FRAME_START, "").trim();
  }
  const value = JSON_WRAPPER.test(text) ? parseJson(text) : undefined;
  const blocks = [dig(value, "content") ?? value].flat();
  if (blocks.some(isTextBlock)) return textOf(blocks).trim();
  // Gemini's API requires an object, so a plain answer is sent as `{"result": "…"}`.
  const only = isObject(value) && Object.keys(value).length === 1 ? firstOf(value, "result", "output") : undefined;
  return typeof only === "string" ? only.trim() : undefined;
}

const MAX_LAYERS = 4;

/** Returns the text itself, followed by what is inside each of its wrappers in turn. */
export function layersOf(whole: string): string[] {
  const layers: string[] = [];
  let text: string | undefined = whole.trim();
  while (text !== undefined && layers.length < MAX_LAYERS) {
    layers.push(text);
    text = unwrapOnce(text);
  }
  return layers;
}
