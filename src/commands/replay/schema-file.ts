// Reads the file that `--schema` names, and compiles each tool's schema.

import { UserError } from "../../core/user-error.js";
import { toolsIn } from "../../read/helpers/tool-list.js";
import { lineBlocks, openBytes, uncompressed } from "../../read/input/bytes.js";
import type { ParsedItem } from "../../read/input/parsed-item.js";
import { displayName, toReadError } from "../../read/input/paths.js";
import { RecordSplitter } from "../../read/input/records.js";
import type { LogInput } from "../../scan/input.js";
import { dig } from "../../text/json.js";
import type { NewSchemas } from "./collect.js";
import { compileSchema, whyNotCompiled } from "./schema/schema.js";

const EXPECTED = 'It should hold an MCP tools/list result, or an OpenAI or Anthropic "tools" list.';

export interface SchemaFile {
  schemas: NewSchemas;
  /** The file ends with a page of `tools/list` which says that there are more pages. */
  isPartial: boolean;
}

export async function readSchemaFile(path: string, { host }: LogInput): Promise<SchemaFile> {
  const name = displayName(path);
  const found = await recordsIn(path, host).catch((error) => Promise.reject(toReadError(path, error)));
  const damaged = found.find((one) => "reason" in one || ("damaged" in one && one.damaged));
  if (damaged) throw new UserError(`${name}:${damaged.line} is not valid JSON.`, EXPECTED);
  return schemasIn(
    found.flatMap((one) => ("value" in one ? [one.value] : [])),
    name,
  );
}

/** `records` are the JSON values in a file, or the list that was given to the library. */
export function schemasIn(records: unknown[], name: string): SchemaFile {
  const schemas: NewSchemas = new Map();
  for (const [tool, listed] of toolsIn(records)) {
    try {
      schemas.set(tool, compileSchema(listed));
    } catch (error) {
      schemas.set(tool, whyNotCompiled(error));
    }
  }
  if (schemas.size === 0) throw new UserError(`${name} lists no tool.`, EXPECTED);
  const last = records.at(-1);
  return { schemas, isPartial: Boolean(dig(last, "nextCursor") ?? dig(last, "result", "nextCursor")) };
}

async function recordsIn(path: string, host: LogInput["host"]): Promise<ParsedItem[]> {
  const splitter = new RecordSplitter();
  const runs: ParsedItem[][] = [];
  for await (const block of lineBlocks(await uncompressed(openBytes({ path }, host))))
    runs.push([...splitter.split(block)]);
  return [...runs, splitter.end()].flat();
}
