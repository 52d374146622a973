import fc from "fast-check";
import { expect, test } from "vitest";
import { RecordSplitter } from "../../../src/read/input/records.ts";
import "../../support.js";

function split(text, size = 1e9, maxBytes = undefined) {
  const splitter = new RecordSplitter(maxBytes);
  const [bytes, found] = [Buffer.from(text), []];
  for (let at = 0; at < bytes.length; at += size) found.push(...splitter.split(bytes.subarray(at, at + size)));
  return [...found, ...splitter.end()].map((record) =>
    "value" in record ? [record.line, record.value] : [record.line],
  );
}

const objects = fc
  .array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { maxLength: 6 })
  .map((list) => JSON.parse(JSON.stringify(list)));

test("any objects, in any layout and cut into any blocks, come back with their lines", () => {
  fc.assert(
    fc.property(
      objects,
      fc.constantFrom(0, 1, 4),
      fc.boolean(),
      fc.integer({ min: 1, max: 90 }),
      (values, indent, inArray, size) => {
        const texts = values.map((value) => JSON.stringify(value, null, indent));
        const text = inArray ? `[${texts.join(",\n")}]` : texts.join("\n");
        const lineOf = (index) =>
          1 + texts.slice(0, index).reduce((lines, before) => lines + before.split("\n").length, 0);
        expect(split(text, size)).toEqual(values.map((value, index) => [lineOf(index), value]));
      },
    ),
  );
});

test("a record cut anywhere costs that record alone", () => {
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2), fc.nat(), (values, indent, cut) => {
      const victim = JSON.stringify({ a: values, b: "x" }, null, indent);
      const good = JSON.stringify({ n: [1] }, null, indent);
      const seen = split([good, victim.slice(0, 1 + (cut % (victim.length - 1))), good, good, good].join("\n"));
      expect(seen.map(([, value]) => value)).toEqual([{ n: [1] }, undefined, { n: [1] }, { n: [1] }, { n: [1] }]);
    }),
    { numRuns: 400 },
  );
});

test("a line separator inside a string ends no line", () => {
  expect(split('{"a":"x\u2028y"}\n{}')).toEqual([
    [1, { a: "x\u2028y" }],
    [2, {}],
  ]);
});

test("the size limit is in bytes, and holds for each element, not for the array", () => {
  expect(split('[{"a":"12"},{"a":"一二"},{"a":"34"}]', 5, 10)).toEqual([[1, { a: "12" }], [1], [1, { a: "34" }]]);
});
