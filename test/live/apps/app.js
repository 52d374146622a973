// What the apps share: their setting, and the tools of their own.

import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";

const setting = JSON.parse(process.argv[2]);

export const { url, key, prompt } = setting;
export const desk = { command: setting.desk[0], args: setting.desk.slice(1) };

/** A server's command behind `first-try record`. */
export const recorded = ({ command, args }) => ({
  command: process.execPath,
  args: [
    join(setting.checkout, "bin", "first-try.js"),
    "record",
    "--to",
    join(setting.logs, "..", "recorded"),
    "--",
    command,
    ...args,
  ],
});

/** Saves a value as a log. The library must make the same of the value itself. */
export async function save(name, value) {
  const path = join(setting.logs, name);
  writeFileSync(path, JSON.stringify(value));
  const { analyze } = await import(pathToFileURL(join(setting.checkout, "dist", "index.js")));
  const rows = async (input) =>
    (await analyze(input)).tools.map((row) => [row.tool, row.firstTries, row.retries, row.successes]);
  assert.deepEqual(await rows(value), await rows(path), name);
}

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
