// A thread's job: a range of a native file -> its tally.
import { tallying } from "../../count/collector.js";
import type { Tally } from "../../count/tally.js";
import { examining } from "../../diagnose/examine.js";
import type { Read } from "../../formats/read.js";
import { readLog } from "../../formats/read.js";
import { fileBytes } from "../../input/bytes.js";
import type { Options } from "../../model/options.js";
import { planOf } from "../../model/plan.js";
import { Roles } from "../../roles/roles.js";

/** Whole lines: the bytes from `start` up to, but not including, `end`. */
export interface Range {
  path: string;
  start: number;
  end: number;
  options: Options;
}

/** Line numbers count from the start of the range. */
export interface Counted extends Read {
  tally: Tally;
}

export async function countRange({ path, start, end, options }: Range): Promise<Counted> {
  const { tally, add } = tallying(options);
  const roles = new Roles(options, add);
  const plan = planOf(options);
  const read = await readLog(path, fileBytes(path, start, end), plan, { take: examining(plan, roles.take) });
  return { ...read, tally };
}
