import { pathsForField } from "../../../core/argument-paths.js";
import { code } from "../../../text/words.js";
import type { Form } from "../form.js";

// Callers break a range, a length or a format. Only a validator can tell us that, since a value alone does not show
// it.

export const brokenLimit: Form = {
  name: "limit",
  detailsIn: () => [],
  timesWorked: () => 0,

  fromIssue({ problem, field }, { args }) {
    if (problem !== "range" && problem !== "format") return undefined;
    const [path] = args ? pathsForField(args.values.keys(), field) : [field];
    return path === undefined ? undefined : { path, detail: problem };
  },

  describe: ({ path, details }) =>
    details.includes("range")
      ? {
          finding: `${code(path)} was out of range`,
          text: `State the limit on ${code(path)} in its description, or widen it.`,
        }
      : {
          finding: `${code(path)} had the wrong format`,
          text: `Show the format of ${code(path)} in its description, with an example, or accept more formats.`,
        },
};
