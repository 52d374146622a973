import type { Call } from "../core/call.js";
import { type ReadOptions, readOptionsOf } from "../core/options/read-options.js";
import type { Options } from "../core/options/table.js";
import { formatOfDatabase } from "../read/formats/index.js";
import { displayName, type LogFile, STDIN } from "../read/input/paths.js";
import type { FileSummary, ReadSummary } from "../read/summary.js";
import type { LogInput, ScanExtras } from "./input.js";
import { isPlainFile, readAhead } from "./threads/read-ahead.js";
import { countInRanges } from "./threads/split-file.js";

// Three faster ways to get a file's calls: from the cache, from a thread that has read the file ahead of its turn,
// or by counting parts of one large file on several threads. Each gives the same result as reading the file
// plainly.

export interface Shortcuts {
  /**
   * Must be called for each file in turn. Returns undefined if no shortcut applies, and the caller must read the file.
   */
  read(file: LogFile, add: (call: Call) => void): Promise<FileSummary | undefined>;
  close(): Promise<unknown>;
}

export async function openShortcuts(
  files: LogFile[],
  input: LogInput,
  options: Options,
  { needs, tally }: ScanExtras,
): Promise<Shortcuts> {
  const readOptions = readOptionsOf(options, needs);
  const cache = options.cache ? new (await import("./cache.js")).Cache(input.host.env, readOptions) : undefined;
  cache?.deleteStaleEntries();
  const ahead = readAhead(files, readOptions, cache);

  return {
    async read(file, add) {
      const { value: ready } = await ahead.next();
      if (ready) {
        for (const call of ready.calls) add(call);
        input.progress?.advance(file.size ?? 0);
        return ready.summary;
      }
      if (!tally || !isPlainFile(file)) return undefined;
      // If this fails, the plain reading meets the same error and explains it.
      return countInRanges(file, tally, options, input).catch(() => undefined);
    },
    close: () => ahead.return(undefined),
  };
}

/** Whether `--cache` would make this run faster the next time. It helps with transcripts that are ordinary files. */
export function couldUseCache({ files }: ReadSummary, readOptions: ReadOptions): boolean {
  const isTranscript = ({ file, formats }: FileSummary): boolean =>
    !formats.includes("native") && file !== displayName(STDIN) && !formatOfDatabase(file);
  return readOptions.args !== "all" && files.some(isTranscript);
}
