// Reads a list of tools with their schemas, in the shapes that MCP and the model APIs use.
import { dig, firstOf, isObject, nameAt } from "../../text/json.js";

export type ListedTool = [name: string, schema: unknown];

const WRAPPERS = [
  "result",
  "request",
  "toolConfig",
  "tools",
  "functions",
  "functionDeclarations",
  "function",
  "toolSpec",
];
const MAX_DEPTH = 8;

/** Finds the tools in a list, or in an object that wraps one. A tool without a schema accepts any arguments. */
export function toolsIn(value: unknown, depth: number = MAX_DEPTH): ListedTool[] {
  if (depth === 0) return [];
  if (Array.isArray(value)) return value.flatMap((item) => toolsIn(item, depth - 1));
  if (!isObject(value)) return [];
  const inner = firstOf(value, ...WRAPPERS);
  if (inner !== undefined) return toolsIn(inner, depth - 1);
  const name = nameAt(value, "name");
  const schema = dig(value, "inputSchema", "json") ?? firstOf(value, "inputSchema", "input_schema", "parameters");
  const isTool = schema !== undefined || firstOf(value, "description", "type") !== undefined;
  return name !== undefined && isTool ? [[name.normalize(), schema ?? true]] : [];
}
