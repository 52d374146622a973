// Ajv has no time limit, and an ordinary pattern such as `^(\w+\s?)*$` can take years on an ordinary title.

import { createContext, Script } from "node:vm";
import type { CompiledSchema } from "./schema.js";

const MAX_MS = 400;
/** After this many overruns, a schema's calls are no longer tried. */
const MAX_OVERRUNS = 5;

const overruns = new WeakMap<CompiledSchema, number>();
const context = createContext({ work: undefined });
/** Only code that `node:vm` started can be stopped in the middle of a regular expression. */
const script = new Script("work()");

/** Undefined if the work on this schema took too long, or overflowed the stack. */
export function withinLimits<Value>(schema: CompiledSchema, work: () => Value): Value | undefined {
  const earlier = overruns.get(schema) ?? 0;
  if (earlier >= MAX_OVERRUNS) return undefined;
  context.work = work;
  try {
    // A time limit costs many times what a plain check does.
    return schema.mayBeSlow ? script.runInContext(context, { timeout: MAX_MS }) : work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") overruns.set(schema, earlier + 1);
    else if (!(error instanceof RangeError)) throw error;
    return undefined;
  }
}
