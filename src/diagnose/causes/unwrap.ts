// Takes an error message out of the layers that SDKs, gateways and APIs put around it.

import { stripVTControlCharacters } from "node:util";
import { STRING_LITERAL, unquote } from "../../text/literals.js";
import { applyRewrites, regex } from "../../text/regex.js";

/** Python prints an MCP result as `meta=None content=[TextContent(type='text', text='…')]`. */
const PRINTED_RESULT = /^[\w=[(', ]{0,80}\btext=["']/;
const BEFORE_JSON = /^[^\n{]{0,200}?(?=(?:\[\s*)?\{\s*["'])/;
const MESSAGE_KEY = /error|err|errors?_?\w*|message|msg|detail|reason|title|description|text|stderr|output|result/;
const MESSAGE_VALUE = regex("gi")`(?:["']${MESSAGE_KEY}["']:\s*\[?\s*|\btext=)(${STRING_LITERAL})`;
const CODE = /["'](?:status|status_?code|code|err_?code|error_?code)["']:\s*["']?([\w.-]+)/i;
/**
 * Matches a validator's list of issues, or a value that it rejected. We leave both as they are, for clauses.ts to read.
 */
const VALIDATED =
  /["'](?:(?:loc|instancePath|dataPath|field|property|fieldErrors)["']:|path["']:(?!\s*["'][^"']*[/\\]))|[}\]] is (not|too) /;
/** Some frameworks repeat the arguments around the message. They are no part of its cause. */
export const REPEATED_ARGUMENTS: [RegExp, string][] = [
  [/(?<=failed: )(Value|Text): [\s\S]*\nError message:/, ""],
  [/^Error invoking tool '[^']*' with kwargs [\s\S]*?\} with error:\s*/, ""],
  [/\n+(?:(?:Provided|Received) arguments|Arguments provided):[\s\S]*/, ""],
];
/**
 * Matches the prefixes that agents and SDKs put before any message, such as `MCP error -32602:` or
 * `Error executing tool search:`.
 */
const WRAPPER = regex("gi")`
  </?(?:tool_use_error|error|stderr|stdout)>|MCP error -?\d+:
  |(?:Error|An error occurred while) (?:executing|calling|invoking|running) (?:the )?tool(?: \S{1,80}?)?(?::|\. Please try again\. Error:)`;
const MAX_LAYERS = 4;

/** Most messages have no wrapper, and this one test is much faster than looking for each kind. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: ESC starts a colour code.
const MAY_BE_WRAPPED = /[{<\x1b]|text=|Error message:|arguments:|provided:|MCP error|ing (?:the )?tool/;

/**
 * Matches LangGraph's `Error: ValueError('the shelf is locked')`. Left in its quotes, the message would become a
 * placeholder.
 */
const PYTHON_EXCEPTION = regex()`^Error: (\w+)\((${STRING_LITERAL})\)(?:\s*Please fix your mistakes\.)?\s*$`;

/**
 * Matches how the SDKs for Python and Go say that a tool's own output broke its schema. We put the usual words in its
 * place.
 */
const OUTPUT_REJECTED = /\d+ validation errors? for \w*Output\n(\S*)\s*|validating tool output: (?:validating \S+ )*/;

export function unwrap(whole: string): string {
  const [, exception, literal] = PYTHON_EXCEPTION.exec(whole) ?? [];
  let message = whole;
  if (literal) message = exception === "ToolInvocationError" ? unquote(literal) : `${exception}: ${unquote(literal)}`;
  message = message.replace(OUTPUT_REJECTED, "Output validation error: $1 ");
  if (!MAY_BE_WRAPPED.test(message)) return message;

  let text = applyRewrites(message, REPEATED_ARGUMENTS);
  for (let layer = 0; layer < MAX_LAYERS && (text.includes("{") || text.includes("text=")); layer++) {
    const prefix = PRINTED_RESULT.test(text) ? "" : VALIDATED.test(text) ? undefined : BEFORE_JSON.exec(text)?.[0];
    if (prefix === undefined) break;
    const body = text.slice(prefix.length);
    const messages = new Set(
      [...body.matchAll(MESSAGE_VALUE)].map(([, literal = ""]) => unquote(literal)).filter(Boolean),
    );
    if (messages.size === 0) break;
    const code = CODE.exec(body)?.[1]?.replace(/^(error|fail\w*)$/i, "");
    text = `${prefix}${code ? `code ${code}: ` : ""}${[...messages].join(": ")}`;
  }
  return stripVTControlCharacters(text).replace(WRAPPER, "");
}
