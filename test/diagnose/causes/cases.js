import { readFileSync } from "node:fs";

export const CASES = Object.entries(JSON.parse(readFileSync("fixtures/causes.json", "utf8"))).flatMap(
  ([kind, patterns]) =>
    Object.entries(patterns).flatMap(([pattern, messages]) => messages.map((message) => ({ kind, pattern, message }))),
);
