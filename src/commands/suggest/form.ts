import { type FlatArguments, parentPath, pathsForField } from "../../core/argument-paths.js";
import { sum } from "../../core/counts.js";
import type { Issue } from "../../core/diagnosis.js";
import type { ToolCalls, ToolFailure } from "./tool-calls.js";
import type { FormName, Suggestion } from "./types.js";
import { detailsOf, type ValueReader } from "./worked-counts.js";

// A form is one way of sending an argument that can make a tool fail, such as a list in place of one value. Each
// form has a file in forms/.

export interface Form extends ValueReader {
  name: FormName;
  /**
   * The ways in which a call has this form at this path. For the form `type`, that may be `["array"]`. It is empty if
   * the call does not have the form.
   */
  detailsIn(args: FlatArguments, path: string, tool: ToolCalls): string[];
  /** The number of successful calls with this form, or undefined if we cannot know. */
  timesWorked(path: string, detail: string, tool: ToolCalls): number | undefined;
  /** Says where a failed call has this form, if that is what a validator complained of. */
  fromIssue?(issue: NamedIssue, failure: ToolFailure, tool: ToolCalls): FormAt | undefined;
  /** Any further condition for blaming this form when no validator does. */
  mayBeBlamed?(suspect: Suspect, tool: ToolCalls): boolean;
  /**
   * Whether an error points at this form without naming the argument, as "NoneType has no attribute" does at a null.
   */
  isHintedAt?(suspect: Suspect, message: string, tool: ToolCalls): boolean;
  /** It is not enough that the error names the argument. Retries without this form must have worked. */
  needsRetries?: true;
  /** Retries that changed nothing else can prove this form, even if it often works. */
  provedByRetriesAlone?: true;
  /** If this form is proved for one tool, it holds for any other with the same argument and the same error. */
  holdsForOtherTools?: true;
  describe(suspect: Suspect, tool: ToolCalls, showsValues: boolean): Wording;
}

export type NamedIssue = Issue & { field: string };

export interface FormAt {
  path: string;
  detail: string;
}

/** A form of one argument, and the failures that it may explain. */
export interface Suspect {
  form: Form;
  path: string;
  details: string[];
  failures: ToolFailure[];
  /** What a validator said about the argument, if one did. */
  issue?: Issue | undefined;
}

export type Wording = Pick<Suggestion, "finding" | "text"> & { detail?: string[] };

/** A form without variants has this as its only detail. */
export const NO_DETAIL = "";

/** The shared part of the forms that can be told from an argument's value alone. */
export function formOfValues(
  name: FormName,
  detailOf: NonNullable<Form["detailOf"]>,
): Pick<Form, "name" | "detailOf" | "detailsIn" | "timesWorked"> {
  return {
    name,
    detailOf,
    detailsIn: (args, path) => detailsOf({ name, detailOf }, path, args.values.get(path) ?? []),
    timesWorked: (path, detail, { worked }) => worked.timesWith(name, path, detail),
  };
}

/**
 * Finds the form in the argument that a validator names. If the call has no such argument, the complaint is the
 * server's own bug.
 */
export function formAtField(
  form: Form,
  field: string,
  args: FlatArguments,
  tool: ToolCalls,
  accepts: (detail: string) => boolean = () => true,
): FormAt | undefined {
  for (const path of pathsForField(args.values.keys(), field)) {
    const detail = form.detailsIn(args, path, tool).find(accepts);
    if (detail !== undefined) return { path, detail };
  }
  return undefined;
}

export function hasForm(args: FlatArguments, { form, path, details }: Suspect, tool: ToolCalls): boolean {
  return form.detailsIn(args, path, tool).some((detail) => details.includes(detail));
}

export function timesWorked({ form, path, details }: Suspect, tool: ToolCalls): number | undefined {
  const counts = details.map((detail) => form.timesWorked(path, detail, tool));
  return counts.every((count) => count !== undefined) ? sum(counts) : undefined;
}

/**
 * The failures after which a retry without this form worked. A retry that lacks the object around the argument did
 * something else.
 */
export function curedFailures(suspect: Suspect, tool: ToolCalls): ToolFailure[] {
  return suspect.failures.filter(
    ({ chain }) => chain.worked?.objects.has(parentPath(suspect.path)) && !hasForm(chain.worked, suspect, tool),
  );
}
