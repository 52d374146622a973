import type { Issue } from "../../core/diagnosis.js";
import { groupBy, type NonEmpty } from "../../core/groups.js";
import { limitDepth } from "../../text/json.js";
import type { Form, FormAt, Suspect } from "./form.js";
import { FORMS } from "./forms/index.js";
import { areEnough, type ToolCalls, type ToolFailure } from "./tool-calls.js";

// The surest evidence: a validator's message names the argument and its problem, and the call agrees.

interface Complaint extends FormAt {
  form: Form;
  issue: Issue;
  failure: ToolFailure;
}

export function provedByValidator(tool: ToolCalls): Suspect[] {
  const complaints = tool.failures.flatMap((failure) => complaintsAbout(failure, tool));
  const upheld = groupBy(complaints, ({ form, path, detail }) => `${form.name} ${path} ${detail}`)
    .map(({ items }) => items)
    .filter(
      (same) => (same[0].form.timesWorked(same[0].path, same[0].detail, tool) ?? Infinity) <= failuresIn(same).length,
    );
  // Two wrong words for one argument are one suggestion, so they count together.
  return groupBy(upheld.flat(), ({ form, path }) => `${form.name} ${path}`)
    .map(({ items }) => toSuspect(items))
    .filter(({ failures }) => areEnough(failures));
}

function complaintsAbout(failure: ToolFailure, tool: ToolCalls): Complaint[] {
  return (failure.diagnosis.cause?.issues ?? []).flatMap((issue) => {
    const field = issue.field ?? pathOfQuotedValue(failure);
    if (field === undefined || issue.problem === "json") return [];
    for (const form of FORMS) {
      const found = form.fromIssue?.({ ...issue, field }, failure, tool);
      if (found) return { ...found, form, issue, failure };
    }
    return [];
  });
}

/** Matches the value at the start of `Input validation error: 'urgent' is not one of ['low', 'high']`. */
const QUOTED_VALUE =
  /(?:^|error: )(?!.*error: )(.+?) is (?:not (?:of type|one of)|less than|greater than|too (?:short|long))/i;

/**
 * Python's jsonschema names no argument, but it quotes the value. That will do if only one argument has that value.
 */
function pathOfQuotedValue({ args, diagnosis }: ToolFailure): string | undefined {
  const quoted = QUOTED_VALUE.exec(diagnosis.message)?.[1];
  if (!args || quoted === undefined) return undefined;
  // Python and JSON differ in their quotes, their spaces and the word for null.
  const plain = (text: string): string =>
    text
      .replace(/\\[nt]|[\s'"\\]/g, "")
      .replace(/\bNone\b/g, "null")
      .toLowerCase();
  const [path, another] = [...args.values].filter(([, values]) =>
    values.some((value) => plain(JSON.stringify(limitDepth(value)) ?? "") === plain(quoted)),
  );
  return another ? undefined : path?.[0];
}

function failuresIn(complaints: Complaint[]): ToolFailure[] {
  return [...new Set(complaints.map(({ failure }) => failure))];
}

function toSuspect(complaints: NonEmpty<Complaint>): Suspect {
  const [{ form, path, issue }] = complaints;
  return {
    form,
    path,
    issue,
    details: [...new Set(complaints.map(({ detail }) => detail))],
    failures: failuresIn(complaints),
  };
}
