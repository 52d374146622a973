import { expect, test } from "vitest";
import { failureInText, resultByText } from "../../../src/read/helpers/results.ts";

test.each([
  ["Error: disk full", "error"],
  ["\n  Error: disk full", "error"],
  ["The city is not known.\n\nFix the errors and try again.", "error"],
  ["An error occurred while parsing tool arguments.", "args"],
  ['{"error":"disk full"}', "error"],
  ['{"success":false}', "error"],
  ['{"ok":false}', "error"],
  ['{"returncode":1}', "useful"],
  ['{"exitCode":1}', "useful"],
  ["no\n[Command finished with exit code 2]", "useful"],
  ["no\n[The command completed with exit code 2.]\n[Current working directory: /a]", "useful"],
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
  "yes\n[Command finished with exit code 0]",
  '{"error":null}',
  '{"error":{}}',
  '{"success":true,"status":"ok","isError":false,"exit_code":0}',
  '{"job":{"status":"error"}}',
])("%j only speaks of errors", (text) => {
  expect(failureInText(text)).toBeUndefined();
});

test.each(['{"status":"failed"}', '{"errors":["no"]}', '{"status":404}', "HTTP 503 Service Unavailable"])(
  "%j is a success that is warned of",
  (text) => {
    expect(resultByText(text)).toMatchObject({ outcome: "ok", looksFailed: true });
  },
);
