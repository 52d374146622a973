// The fast path for native logs. Nothing else depends on this folder, and it changes no result.
import type { Tally } from "../../analyze/tally.js";
import type { Options } from "../../options.js";
import type { Progress, Scan } from "../scan.js";
import { countInRanges } from "./ranges.js";
import { shapeParser } from "./shapes.js";

export function fastPath(tally: Tally, options: Options, progress?: Progress): Pick<Scan, "nativeParser" | "shortcut"> {
  // The shape parser leaves out the arguments, which --tool-from reads.
  if (options.toolFrom !== undefined) return {};
  // Under the other rules, whether a call is a retry depends on the calls before it.
  const splits = options.retries === "auto" || options.retries === "none";
  return {
    nativeParser: shapeParser,
    ...(splits && { shortcut: (file) => countInRanges(file, tally, options, { progress }) }),
  };
}
