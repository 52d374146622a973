import { code } from "../../../text/words.js";
import { type Form, formAtField, formOfValues, NO_DETAIL } from "../form.js";

// Callers send a relative path, which the server looks for in a folder that they did not expect.

/** Matches the end of a name such as `path`, `outputDir` or `file_names`. */
const NAMED_LIKE_A_PATH = /(?:path|file|file_?name|dir|directory|folder|cwd|source|destination)s?(?:\[\])?$/i;
/** Matches the start of `/srv/a`, `C:\a`, `~/a` and `https://a`. */
const NOT_RELATIVE = /^(?:[/\\~\0]|[a-z][\w+.-]*:)/i;

export const relativePath: Form = {
  ...formOfValues("relative", (value, path) =>
    isPathAt(value, path) && !NOT_RELATIVE.test(value) ? NO_DETAIL : undefined,
  ),
  needsRetries: true,
  provedByRetriesAlone: true,
  holdsForOtherTools: true,

  fromIssue({ field }, { args, diagnosis }, tool) {
    return args && /absolute/i.test(diagnosis.message) ? formAtField(relativePath, field, args, tool) : undefined;
  },

  // A retry that simply left the path out does not show that an absolute one would work.
  mayBeBlamed: ({ path, failures }) =>
    failures.some(({ chain }) =>
      chain.worked?.values.get(path)?.some((value) => isPathAt(value, path) && NOT_RELATIVE.test(value)),
    ),

  describe: ({ path }) => ({
    finding: `${code(path)} was a relative path`,
    text: `Resolve a relative ${code(path)} where callers expect it, or say in its description that it must be absolute.`,
  }),
};

function isPathAt(value: unknown, path: string): value is string {
  return typeof value === "string" && value !== "" && NAMED_LIKE_A_PATH.test(path);
}
