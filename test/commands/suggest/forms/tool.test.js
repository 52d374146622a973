import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

const invented = sessionsOf(3, () => [[{}, "Unknown tool: get_ticket"]], { tool: "get_ticket" });
const working = (tool) => sessionsOf(1, () => [[{}]], { tool, name: tool });

test("a tool that does not exist, with a real one that shares more than its verb", async () => {
  expect(await suggestionsFor([...invented, ...working("get_user"), ...working("find_tickets")])).toMatchObject([
    { argument: null, form: "tool", detail: ["find_tickets"] },
  ]);
  expect(await suggestionsFor([...invented, ...working("get_user")])).toMatchObject([{ detail: [] }]);
});

test("a tool that says the same of another tool does exist", async () => {
  expect(await inBrief(sessionsOf(3, () => [[{}, "Unknown tool: frob"]], { tool: "run_tool" }))).toEqual([]);
});
