// Whole outputs of every command and format, so that a change to any of them is seen in review.
// They show that nothing moved, not that it is right. After a change that is meant: npm test -- --update
import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cli } from "../support.js";

vi.stubEnv("TZ", "UTC");

const RUNS = {
  table: "fixtures/calls.jsonl --min-rate 60 --confident --examples 1",
  trend: "fixtures/before.jsonl fixtures/after.jsonl --tool edit_file --by week --examples 0",
  explain: "explain edit_file fixtures/calls.jsonl --examples 1",
  suggest: "suggest fixtures/calls.jsonl --examples 1",
  sessions: "mistakes fixtures/sessions.jsonl --verbose --examples 1",
  mistakes: "mistakes fixtures/calls.jsonl --top 3 --examples 1",
  replay: "replay fixtures/calls.jsonl --schema fixtures/tools.json --tool edit_file",
  compare: "compare fixtures/reports/version-1.json fixtures/after.jsonl --fail-on-regression",
};

async function transcript(command, columns) {
  const { code, out, err } = await cli(command.split(" "), { columns, env: { NO_COLOR: "1" } });
  // The style sheet is the same on every page, and the browser's tests cover it.
  return `$ first-try ${command}\n${out.replace(/<style>.*<\/style>/s, "<style/>")}${err}exit ${code}\n`;
}

const saved = async (name, transcripts) =>
  expect((await Promise.all(transcripts)).join("\n")).toMatchFileSnapshot(`${name}.txt`);

test.each(Object.entries(RUNS))("%s, on a terminal and in each output format", (name, command) =>
  saved(name, [
    transcript(command, 100),
    ...["table", "json", "csv", "markdown", "html"].map((format) => transcript(`${command} --format ${format}`)),
  ]),
);

test.each(readdirSync("fixtures/formats"))("%s, counted and exported", (name) =>
  saved(`format-${name}`, [transcript(`fixtures/formats/${name}`), transcript(`export fixtures/formats/${name}`)]),
);

test("help", () =>
  saved(
    "help",
    ["", "--verbose ", "explain ", "suggest ", "mistakes ", "replay ", "compare ", "export "].map((command) =>
      transcript(`${command}--help`),
    ),
  ));
