import { expect, test } from "vitest";
import { failureInText } from "../../src/formats/kit/results.ts";

test.each([
  ["Error: disk full", "error"],
  ["\n  Error: disk full", "error"],
  ["The city is not known.\n\nFix the errors and try again.", "error"],
  ["An error occurred while parsing tool arguments.", "args"],
  ['{"error":"disk full"}', "error"],
  ['{"success":false}', "error"],
  ['{"status":"error"}', "error"],
  ['{"isError":true}', "error"],
  ['{"exit_code":3,"stderr":"disk full"}', "useful"],
])("%j fails by its text", (text, outcome) => {
  expect(failureInText(text)?.outcome).toBe(outcome);
});

test.each([
  "app.log, line 9: Error: disk full",
  "app.log:\nError: disk full",
  "Errors found: 0",
  '{"error":null}',
  '{"error":{}}',
  '{"success":true,"status":"ok","isError":false,"exit_code":0}',
  '{"job":{"status":"error"}}',
])("%j only speaks of errors", (text) => {
  expect(failureInText(text)).toBeUndefined();
});
