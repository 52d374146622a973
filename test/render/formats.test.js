import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { cutAround, wrapMessage } from "../../src/render/wrap.ts";
import { cli, file, json, jsonl, times, tries } from "../support.js";

const EXAMPLE = "fixtures/before.jsonl";
const PLAIN = { NO_COLOR: "1" };
const lines = (text) => text.trimEnd().split("\n");

describe("in a pipe", () => {
  test("there is one header, then one line a tool, and no other line names one", async () => {
    const { out } = await cli([EXAMPLE], { env: { CI: "true" } });
    const [, ...rest] = lines(out);
    expect(rest.slice(0, 5).map((line) => line.split(/ +/).slice(0, 4).join(" "))).toEqual([
      "search_code 48/52 92.3% 81.8-97.0",
      "run_test 31/47 66.0% 51.7-77.8",
      "read_log 19/41 46.3% 32.1-61.3",
      "edit_file 12/38 31.6% 19.1-47.5",
      "query_db 3/4 75.0% 30.1-95.4",
    ]);
    expect(rest.filter((line) => line.includes("n<10"))).toEqual([rest[4]]);
    expect(rest.slice(5).join("\n")).not.toMatch(/_/);
    expect(out).toContain("2 of 4 ranked tools above 50%, 0 at 100%.");
    expect(out).toContain('30 without "retry"');
    expect(out).toBe(stripVTControlCharacters(out));
  });

  test("a rate shows as 100.0% or 0.0% only if it is, and exactly half is not above 50%", async () => {
    const { out } = await cli([], {
      stdin: jsonl([...tries("a", 4999, 5000), ...tries("b", 1, 5000), ...tries("c", 5, 10)]),
    });
    expect(out).toMatch(/4999\/5000 +99\.9%[\s\S]*1\/5000 +0\.1%[\s\S]*1 of 3 ranked tools above 50%, 0 at 100%/);
  });
});

test.each([
  ["calls", "b c a y x"],
  ["rate", "a c b y x"],
  ["failures", "c a b y x"],
  ["name", "a b c x y"],
])("--sort %s", async (sort, order) => {
  const few = [...tries("x", 0, 2), ...tries("y", 0, 1), ...times(2, { tool: "y", ok: false, retry: 1 })];
  const stdin = jsonl([...few, ...tries("c", 10, 20), ...tries("b", 20, 20), ...tries("a", 1, 10)]);
  expect((await json(["--sort", sort, "--top", "1"], { stdin })).tools.map(({ tool }) => tool).join(" ")).toBe(order);
  expect(lines((await cli(["--sort", sort, "--top", "2", "--format", "csv"], { stdin })).out)).toHaveLength(3);
});

describe("on a terminal", () => {
  const long = "mcp__a_very_long_server_name__with_a_very_long_tool_name";
  const stdin = jsonl([
    ...tries("查询订单", 7, 12, { err: `订单不存在${"很长".repeat(60)}` }),
    ...tries(long, 1234, 2345, { err: `missing field: ${"x".repeat(90)}` }),
    ...tries("rare", 0, 1),
    ...times(11, (index) => tries(`fine${index}`, 1, 1)).flat(),
  ]);

  test.each([60, 80, 140])("it fits %i columns, lines up Chinese names and cuts no number", async (columns) => {
    const { out } = await cli([], { stdin, columns, env: PLAIN });
    const table = lines(out).filter((line) => !line.startsWith("Next:"));
    const endOf = (text) =>
      table.filter((line) => line.includes(text)).map((line) => stringWidth(line.split(text)[0] + text));
    expect(Math.max(...table.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
    expect(endOf("7/12")).toEqual(endOf("1234/2345"));
    expect(endOf("52.6%")).toHaveLength(1);
  });

  test("the tools of one MCP server keep their own names when cut", async () => {
    const log = jsonl(["create", "update"].flatMap((verb) => tries(`mcp__ticket-desk__${verb}_issue`, 7, 12)));
    const { out } = await cli([], { stdin: log, columns: 66, env: PLAIN });
    expect(out).toMatch(/^….*create_issue +7\/12.*\n(.*\n)*….*update_issue +7\/12/m);
  });

  test("a name of wide characters is cut to fit at every width", async () => {
    const wide = jsonl(tries("查询订单".repeat(10), 7, 12, { err: "很长".repeat(90) }));
    for (let columns = 60; columns < 70; columns++) {
      const table = lines((await cli([], { stdin: wide, columns, env: PLAIN })).out).slice(0, -1);
      expect(Math.max(...table.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
      expect(table.find((line) => line.includes("7/12")).match(/…/g)).toHaveLength(2);
    }
  });

  test("a long tail of tools with nothing to say is folded, and a tool with five failed calls never is", async () => {
    const broken = jsonl(tries("broken", 0, 5, { err: "it is down" }));
    const { out } = await cli([], { stdin: stdin + broken, columns: 80, env: PLAIN });
    expect(out).toMatch(/Too few calls to rank.*\nbroken .*\n12 more tools worked in 11 of 12 first tries/);
    expect((await cli(["--tool", "fine?"], { stdin, columns: 80, env: PLAIN })).out).toContain("fine9");
  });

  test("the next step counts the same calls", async () => {
    const { out } = await cli([EXAMPLE, "--retries", "none", "--error-pattern", "a b"], { columns: 80, env: PLAIN });
    expect(out).toContain(`Next: first-try suggest ${EXAMPLE} --error-pattern 'a b' --retries none`);
  });

  test.each([
    [80, {}, true],
    [80, { NO_COLOR: "1" }, false],
    [80, { FORCE_COLOR: "0" }, false],
    [undefined, { FORCE_COLOR: "1" }, true],
  ])("columns %s and %j give colour: %s", async (columns, env, coloured) => {
    expect((await cli([EXAMPLE], { columns, env })).out.includes("\x1b[")).toBe(coloured);
  });
});

test.each(["table", "json", "csv", "markdown", "html"])("%s says what is wrong, and what to do", async (format) => {
  const { out } = await cli([EXAMPLE, "--format", format]);
  const isDocument = format === "markdown" || format === "html";
  expect(out).toContain("path: expected string, got array");
  expect(out).toContain(isDocument ? "take a list, or say" : "fix the schema or the description of path");
  const compared = await cli(["compare", EXAMPLE, "fixtures/after.jsonl", "--format", format]);
  for (const text of ["better", "path: expected string, got array"]) expect(compared.out).toContain(text);
});

describe("log text stays text", () => {
  const tool = "=cmd|\x1b[2J\x9b\u202e\n<img src=x>[a](b)`*@me";
  const err = "@SUM(1) \x1b]0;title\x07 <script>x</script> | https://example.com \r\x7f";
  const log = jsonl(tries(tool, 0, 12, { err, args: { [err]: err }, model: err }));

  const runs = ["table", "json", "csv", "markdown", "html"].flatMap((format) =>
    [undefined, 80].map((columns) => [format, columns]),
  );
  test.each(runs)("as %s, columns %s", async (format, columns) => {
    const path = file(log);
    for (const args of [
      ["--min-rate", "50", "--by", "model"],
      ["explain", tool],
      ["compare", path],
    ]) {
      const { out, err } = await cli([...args, path, "--format", format], { columns, env: PLAIN });
      expect(out).toContain("=cmd");
      expect((out + err).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
      if (format === "csv") expect(out).not.toMatch(/(^|,)"?[=@]/m);
      if (format === "html") expect(out).not.toMatch(/<(img|script)/);
      if (format === "markdown") expect(out).not.toMatch(/<(img|script)|(?<!\\)[`*[]|https:|cmd\||@me/);
      if (format === "json") expect(JSON.parse(out).tools[0].tool).toBe(tool);
    }
  });

  test("a negative number in CSV stays a number", async () => {
    expect((await cli(["compare", "fixtures/after.jsonl", EXAMPLE, "--format", "csv"])).out).toMatch(
      /^edit_file,40,32,38,12,-0\.4842/m,
    );
  });
});

test("a warning is wrapped at words on a terminal, and a command in it stays whole", () => {
  const message =
    "first-try: the baseline is old, so a rate may seem to have fallen. Save a new one: first-try --json OLD_LOG > FILE";
  expect(wrapMessage(message, 50)).toEqual([
    "first-try: the baseline is old, so a rate may",
    "  seem to have fallen. Save a new one:",
    "    first-try --json OLD_LOG > FILE",
  ]);
});

test("a long call is cut so that the place where it differs stays in view", () => {
  const call = "deploy --region europe-west --cluster main --namespace shop --tag lates";
  expect(cutAround(call, call.indexOf("lates"), 40)).toBe("deploy … --tag lates");
  expect(cutAround(call, 0, 20)).toBe("deploy --region eur…");
});
