import { expect, test } from "vitest";
import { file } from "../../../support.js";
import { inBrief, sessionsOf } from "../histories.js";

const schema = (more) => [
  "--schema",
  file(JSON.stringify([{ name: "t", inputSchema: { properties: { q: {} }, ...more } }])),
];
const sending = (count, extra) => sessionsOf(count, (q) => [[{ q, ...extra }]]);

test("a key that the schema lacks, in three calls that worked", async () => {
  expect(await inBrief(sending(3, { max: 5 }), ...schema())).toEqual(["max ignored 0"]);
});

test.each([
  ["there is no schema", sending(3, { max: 5 }), undefined],
  ["two sessions sent it", sending(2, { max: 5 }), {}],
  ["the schema allows any key", sending(3, { max: 5 }), { additionalProperties: true }],
  ["it is null, or not meant for the tool", sending(3, { max: null, _meta: {} }), {}],
])("nothing is said if %s", async (_, lines, more) => {
  expect(await inBrief(lines, ...(more ? schema(more) : []))).toEqual([]);
});
