import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, json, jsonl } from "../../support.js";

const LOGS = ["fixtures/calls.jsonl", "fixtures/formats", "fixtures/cases/misread", "fixtures/cases/frameworks"];

/** The rows, without where their examples stand. */
async function rows(args, setting) {
  const { tools } = await json([...args, "--by", "model"], setting);
  return tools.map((row) => ({
    ...row,
    causes: row.causes.map((cause) => ({ ...cause, examples: cause.examples.map(({ message }) => message) })),
  }));
}

test("every fixture, exported and read back, gives the same rows", async () => {
  const { out, err } = await cli(["export", ...LOGS]);
  expect(await rows([], { stdin: out })).toEqual(await rows(LOGS));
  expect(err).toMatch(/not written.*denied.*cancelled/);
});

const result = fc.constantFrom(
  ["fine", false],
  ["Error: missing field: a", false],
  ["InputValidationError: `a` is missing", true],
  ["missing field: a", true],
  ["Exit code 1\nno such file", true],
  ["The user doesn't want to", true],
  ["", true],
);
const step = fc.record({
  sessionId: fc.constantFrom("a", "b"),
  name: fc.constantFrom("Edit", "mcp__x__y"),
  batch: fc.nat(3),
  model: fc.constantFrom("m", "n"),
  speaks: fc.boolean(),
  result,
});

test("so does any transcript, under any rule", async () => {
  const rule = fc.constantFrom("auto", "turn", "conversation", "none");
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 25 }),
      rule,
      fc.constantFrom([], ["--lenient"]),
      async (steps, retries, lenient) => {
        const stdin = jsonl(
          steps.flatMap(({ sessionId, name, batch, model, speaks, result: [content, is_error] }, id) => [
            ...(speaks ? [{ type: "user", sessionId, message: { content: "Go on." } }] : []),
            {
              type: "assistant",
              sessionId,
              message: { id: batch, model, content: [{ type: "tool_use", id: `${id}`, name, input: { id } }] },
            },
            {
              type: "user",
              sessionId,
              message: { content: [{ type: "tool_result", tool_use_id: `${id}`, content, is_error }] },
            },
          ]),
        );
        const { out } = await cli(["export", "--retries", retries], { stdin });
        expect(await rows(lenient, { stdin: out })).toEqual(await rows(["--retries", retries, ...lenient], { stdin }));
      },
    ),
  );
});
