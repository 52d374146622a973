// Removes the wrappers that frameworks and agents put around a tool's own text, so that we can judge the result by what
// is inside.
import { asText, dig, firstOf, isObject, parseJson, toName } from "../../text/json.js";
import { STRING_LITERAL, unquote } from "../../text/literals.js";
import { regex } from "../../text/regex.js";

/** The text of a result, given as a string, as content blocks or as any other value. */
export function textOf(content: unknown): string {
  const blocks = dig(content, "type") === "text" ? [content] : content;
  const isBlock = (block: unknown): boolean =>
    typeof block === "string" || (isObject(block) && ("type" in block || Object.keys(block).length === 1));
  if (!Array.isArray(blocks) || !blocks.every(isBlock)) return asText(content);
  const texts = blocks.map((block) => (typeof block === "string" ? block : asText(firstOf(block, "text", "json"))));
  return texts.filter(Boolean).join("\n");
}

/** Matches Cline's header, such as `[read_file for 'a.txt'] Result:`, and the opening tags of Gemini CLI and Mistral Vibe. */
const FRAME_START = /^(?:\[\w+[^\n]*\] Result:|<untrusted_context>|<tool_error>)/;
const FRAME_END = /<\/(?:untrusted_context|tool_error)>$/;
const FRAME_END_LENGTH = 20;

/**
 * Matches the start of an MCP result as Python prints it:
 * `meta=None content=[TextContent(type='text', text='…')] isError=False`.
 */
export const PYTHON_RESULT =
  /^(?:CallToolResult\()?(?:_?meta=(?:None|\{[^\n]{0,300}?\}),? )?content=\[(?:\w+(?:Content|Resource)\(|\])/;
const PYTHON_TEXT = regex("g")`\btext=(${STRING_LITERAL})`;
/**
 * Matches the start of a JSON wrapper, such as `[{"type":`. We do not parse other JSON here, because it may be long.
 */
const JSON_WRAPPER = /^\[?\s*\{\s*"(?:type|text|content|result|output|_?meta|annotations|isError)"/;

const isTextBlock = (block: unknown): boolean => /^(input_|output_)?text$/.test(asText(dig(block, "type")));

/** Whether a result is an MCP result's text blocks, as they are or as JSON, without the `isError` that went with them. */
export function isBareBlocks(content: unknown): boolean {
  if (typeof content !== "string") return Array.isArray(content) && content.some(isTextBlock);
  return JSON_WRAPPER.test(content) && [parseJson(content)].flat().some(isTextBlock);
}

/** The text inside one layer of wrapping, or undefined if there is none. */
function unwrapOnce(text: string): string | undefined {
  if (FRAME_START.test(text) || FRAME_END.test(text.slice(-FRAME_END_LENGTH))) {
    return text.replace(FRAME_START, "").replace(FRAME_END, "").trim();
  }
  if (PYTHON_RESULT.test(text)) {
    const texts = Array.from(text.matchAll(PYTHON_TEXT), ([, literal = ""]) => unquote(literal));
    return texts.length > 0 ? texts.join("\n").trim() : undefined;
  }
  // Some frameworks write even a plain string as JSON.
  if (text.startsWith('"') && text.endsWith('"')) return toName(parseJson(text))?.trim();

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
