import type { FieldsNeeded } from "../core/options/read-options.js";
import type { Bytes, Progress } from "../read/input/bytes.js";
import type { FileId } from "../read/input/each-once.js";
import type { Tally } from "../report/tally.js";

// What a command gives to `forEachCall`.

/** Where the calls come from. */
export interface LogInput {
  paths: readonly string[];
  /** Records that a caller of the library already has in memory. They are read before the paths. */
  records?: Iterable<unknown> | AsyncIterable<unknown>;
  /** The process's environment and standard input. The input is opened only if a path asks for it. */
  host: { readonly stdin: Bytes; env: NodeJS.ProcessEnv };
  progress?: Progress | undefined;
  /** The file that stdout is redirected to. Reading it while `export` writes to it would never end. */
  outputFile?: FileId | undefined;
  /** Called if the run read transcripts that `--cache` would have kept. */
  onCacheable?(): void;
  /** If set, a saved report among the paths is returned in the summary. Otherwise it is an error. */
  takesReports?: boolean;
  /** Tests set these two, so that they can split a small file among a known number of threads. */
  rangeBytes?: number;
  threads?: number;
}

export interface ScanExtras {
  /** What the command needs of each call, if it does more than count. */
  needs?: FieldsNeeded;
  /** Awaited after each block of a log, so that a command whose output is slow can hold the reader back. */
  drain?: () => Promise<void>;
  /** Pass this if `onCall` does nothing but fill this tally. A large file can then be counted on several threads. */
  tally?: Tally;
}
