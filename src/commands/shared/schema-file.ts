// Reads the file that `--schema` names.

import { UserError } from "../../core/user-error.js";
import { toolsIn } from "../../read/helpers/tool-list.js";
import { lineBlocks, openBytes, uncompressed } from "../../read/input/bytes.js";
import type { ParsedItem } from "../../read/input/parsed-item.js";
import { displayName, STDIN, toReadError } from "../../read/input/paths.js";
import { RecordSplitter } from "../../read/input/records.js";
import type { LogInput } from "../../scan/input.js";
import { dig } from "../../text/json.js";

const EXPECTED = 'It should hold an MCP tools/list result, or an OpenAI or Anthropic "tools" list.';

export interface SchemaFile {
  /** Each tool's JSON Schema, by the tool's name. */
  schemas: Map<string, unknown>;
  /** The file ends with a page of `tools/list` which says that there are more pages. */
  isPartial: boolean;
}

/** A caller of the library that already has the list of tools passes it as `list`, in place of a path. */
export async function givenSchemas(
  input: LogInput,
  path: string | undefined,
  list: unknown,
): Promise<SchemaFile | undefined> {
  if (list !== undefined) return schemasIn([list], "schema");
  if (path === STDIN && input.paths.includes(STDIN))
    throw new UserError("the log and the schemas cannot both come from stdin.");
  return path === undefined ? undefined : readSchemaFile(path, input);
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
function schemasIn(records: unknown[], name: string): SchemaFile {
  const schemas = new Map(toolsIn(records));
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
