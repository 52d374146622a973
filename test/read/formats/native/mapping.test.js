// Logs of one's own: --map, other events, and the options that a refusal offers.
import { expect, test } from "vitest";
import { analyze } from "../../../../src/index.ts";
import { cli, counts, file, folder, json, jsonl, rowsOf, tries } from "../../../support.js";

const ROWS = {
  create_ticket: "0/1 +1",
  fetch_url: "0/1 +0",
  get_weather: "1/2 +1",
  read_file: "1/2 +1",
  search: "1/2 +1",
};

async function pasteTheOffer(path) {
  const { code, err } = await cli([path]);
  expect(code).toBe(2);
  return counts(
    await json([
      path,
      .../should read it: (.*)/
        .exec(err)[1]
        .match(/'[^']*'|\S+/g)
        .map((word) => word.replaceAll("'", "")),
    ]),
  );
}

test.each(["pino-own-keys", "pino-start-end", "winston-nested", "status-error", "docker-json-file"])(
  "the options that the refusal of %s offers do read it",
  async (name) => expect(await pasteTheOffer(`fixtures/cases/own/${name}.jsonl`)).toEqual(ROWS),
);

test.each([
  [
    "a flag for failure",
    jsonl([
      { fn: "a", is_error: true },
      { fn: "a", is_error: false },
    ]),
  ],
  ["an error alone", jsonl([{ fn: "a", error: "no" }, { fn: "a" }])],
  ["CSV", "Tool Name;Status\na;failed\na;ok\n"],
])("so do those for %s", async (_, text) => {
  expect(await pasteTheOffer(file(text))).toEqual({ a: "0/1 +1" });
});

test("a path that no record has is named, and so is a field that does not exist", async () => {
  const stdin = jsonl(tries("a", 1, 1));
  expect(await cli(["--map", "err=mesage"], { stdin })).toMatchObject({
    code: 2,
    err: expect.stringContaining('no record has "mesage"'),
  });
  expect(await cli(["--map", "tol=tool"], { stdin })).toMatchObject({
    code: 2,
    err: expect.stringContaining('cannot fill "tol"'),
  });
  expect(await rowsOf([{ tool: "a", retry: 0 }], "--map", "ok=error==")).toEqual({ a: "1/1 +0" });
});

test("a record without the status is no success under !=", async () => {
  const report = await analyze(
    [
      { tool: "a", retry: 0, status: "fine" },
      { tool: "a", retry: 0 },
    ],
    { map: "ok=status!=error" },
  );
  expect([counts(report), report.unreadable]).toEqual([{ a: "1/1 +0" }, 1]);
});

test("a start alone has no result", async () => {
  const log = [
    { n: 1, tool: "a", retry: 0 },
    { n: 2, tool: "a", retry: 0 },
    { n: 2, ok: true },
  ];
  const report = await analyze(log, { map: ["id=n"] });
  expect([counts(report), report.excluded.noResult]).toEqual([{ a: "1/1 +0" }, 1]);
});

test("other events are counted, and pass --strict", async () => {
  const stdin = `starting\n${jsonl([{ role: "system", content: "Hello" }, ...tries("a", 1, 1), { msg: "bye" }])}`;
  expect(await json(["--strict"], { stdin })).toMatchObject({ otherEvents: 3, unreadable: 0, unread: 0 });
});

test("a duration under the name time is no time", async () => {
  const { totals } = await analyze([
    { tool: "a", ok: true, retry: 0, time: 250 },
    { tool: "a", ok: true, retry: 0, timestamp: 1794218400 },
  ]);
  expect(totals.from).toBe("2026-11-09T10:00:00.000Z");
});

test("a CSV row is placed at its first line, and a lost quote is counted", async () => {
  const report = await json([], {
    stdin: 'tool,ok,retry,err\na,f,0,"two\nlines"\na,f,0,last\na,f,0,one, two\na,f,0,"open\na,t,0,\n',
  });
  expect(report.tools[0].causes.map(({ examples }) => examples[0].line)).toEqual([4, 2]);
  expect(report.warnings).toEqual([
    expect.stringMatching(/1 log is damaged/),
    expect.stringMatching(/:5: more cells/),
    expect.stringMatching(/:6: an open quote/),
  ]);
});

test("a folder without logs names its CSV files", async () => {
  expect(await cli([folder({ "calls.csv": "tool,ok\na,true\n" })])).toMatchObject({
    code: 3,
    err: expect.stringContaining("calls.csv"),
  });
});

test("a path that no record has is named, also where its absence means success", async () => {
  const stdin = jsonl([{ name: "a", retry: 0, failure: "boom" }]);
  const run = (ok) => cli(["--map", "tool=name", "--map", ok], { stdin });
  expect(await run("ok=problem==")).toMatchObject({ code: 0, err: expect.stringContaining('"problem"') });
  expect(await run("ok=failrue==")).toMatchObject({ code: 2, err: expect.stringContaining('Did you mean "failure"?') });
  expect(await run("ok=failrue!=")).toMatchObject({ code: 2, err: expect.stringContaining('"failrue"') });
});

test("a value for ok that no record has is named, unless all records have one value", async () => {
  const stderr = async (ok, ...statuses) =>
    (await cli(["--map", ok], { stdin: jsonl(statuses.map((status) => ({ tool: "a", retry: 0, status }))) })).err;
  expect(await stderr("ok=status!=eror", "done", "error")).toContain('Did you mean "error"?');
  expect(await stderr("ok=status!=broken", "done", "error")).toContain(
    '"status" has several values, and is never "broken"',
  );
  expect(await stderr("ok=status!=Error", "done", "cached", "ERROR")).toBe("");
  expect(await stderr("ok=status!=error", "done", "done")).toBe("");
});

test("a refusal can be mapped, and is offered", async () => {
  const stdin = jsonl(["done", "failed", "blocked"].map((status) => ({ tool: "a", retry: 0, status })));
  const options = /should read it: (.*)/.exec((await cli([], { stdin })).err)[1].split(" ");
  expect(await json(options, { stdin })).toMatchObject({
    totals: { firstTries: 2, successes: 1 },
    excluded: { denied: 1 },
  });
});

test.each([
  ["an outcome that few records have", [{ success: true }, {}, {}]],
  ["a status that is no outcome", [{ status: "done" }, { status: "started" }]],
  ["two words for success", [{ status: "done" }, { status: "ok" }]],
])("no options are offered for %s", async (_, records) => {
  const { code, err } = await cli([], { stdin: jsonl(records.map((record) => ({ tool_name: "a", ...record }))) });
  expect([code, err.includes("should read it")]).toEqual([2, false]);
});

test("a time that cannot be read gets a warning, on every line that has one", async () => {
  const line = { tool: "a", ok: true, retry: 0, ts: "11/21/2026 10:00" };
  const { warnings } = await json([], { stdin: jsonl([line, line, line, { ...line, ts: 12 }]) });
  expect(warnings).toEqual([expect.stringMatching(/^3 times could not be read, such as "11\/21\/2026 10:00"/)]);
});
