// What the apps share: their setting, and the tools of their own.

import { appendFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";

const setting = JSON.parse(process.argv[2]);

export const { url, key, prompt } = setting;
export const desk = { command: setting.desk[0], args: setting.desk.slice(1) };

export const save = (name, value) => writeFileSync(join(setting.logs, name), JSON.stringify(value));
export const append = (name, value) => appendFileSync(join(setting.logs, name), `${JSON.stringify(value)}\n`);

/** A `fetch` that saves each request with its response. */
export async function loggingFetch(address, init) {
  const response = await fetch(address, init);
  append("requests.jsonl", { request: JSON.parse(init.body), response: await response.clone().json() });
  return response;
}

const schema = z.object({ path: z.string() });

export const TOOLS = [
  { name: "read_file", description: "Reads a file.", schema, run: ({ path }) => readFile(path, "utf8") },
  { name: "remove_file", description: "Removes a file.", schema, run: async () => "removed", asksFirst: true },
];

/** The person who is asked. */
export const approves = (args) => !JSON.stringify(args).includes("precious");
