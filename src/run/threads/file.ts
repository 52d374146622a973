// A thread's job: one whole file -> its calls. Their roles depend on the files before it, so they are not counted here.
import { examining } from "../../diagnose/examine.js";
import { readLog } from "../../formats/read.js";
import { fileBytes } from "../../input/bytes.js";
import { displayName } from "../../input/paths.js";
import type { Call } from "../../model/call.js";
import type { Plan } from "../../model/plan.js";
import type { Source } from "../../model/source.js";

/** A file with more is mostly calls, which take longer to hand over than to read. */
const MAX_CALLS = 20_000;

export interface FileJob {
  path: string;
  plan: Plan;
}

export interface FileCalls {
  source: Source;
  calls: Call[];
}

export async function readFileCalls({ path, plan }: FileJob): Promise<FileCalls> {
  const calls: Call[] = [];
  const take = (call: Call): void => {
    if (calls.push(call) > MAX_CALLS) throw new Error("too many calls to hand over");
  };
  const { source } = await readLog(displayName(path), fileBytes(path), plan, { take: examining(plan, take) });
  return { source, calls };
}
