// Puts a time limit on a check. Ajv has none, and an innocent pattern such as `^(\w+\s?)*$` can take years on an
// ordinary title.

import { createContext, Script } from "node:vm";
import type { CompiledSchema } from "./schema.js";

const MAX_MS = 400;
/** After a schema has run out of time this often, we stop checking its calls. */
const MAX_OVERRUNS = 5;

const overruns = new WeakMap<CompiledSchema, number>();
const context = createContext({ work: undefined });
/** Only code that was started by `node:vm` can be stopped in the middle of a regular expression. */
const script = new Script("work()");

/** Returns undefined if the work took too long or overflowed the stack. */
export function withinLimits<Value>(schema: CompiledSchema, work: () => Value): Value | undefined {
  const earlier = overruns.get(schema) ?? 0;
  if (earlier >= MAX_OVERRUNS) return undefined;
  context.work = work;
  try {
    // A time limit costs many times more than a plain check, so we use it only where it may be needed.
    return schema.mayBeSlow ? script.runInContext(context, { timeout: MAX_MS }) : work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") overruns.set(schema, earlier + 1);
    else if (!(error instanceof RangeError)) throw error;
    return undefined;
  }
}
