import { sum } from "../core/counts.js";
import type { ReadOptions } from "../core/options/read-options.js";
import type { Options } from "../core/options/table.js";
import { formatOfDatabase, isAgentsOtherFile, localLogFolders } from "../read/formats/index.js";
import { openBytes } from "../read/input/bytes.js";
import { displayName, expandPattern, findFiles, type LogFile, toReadError } from "../read/input/paths.js";
import { type CallSink, readLog } from "../read/read.js";
import { readArray, readSessionDatabase } from "../read/read-values.js";
import { emptyFileSummary, emptyReadSummary, type FileSummary, type ReadSummary } from "../read/summary.js";
import type { LogInput } from "./input.js";

// Lists the logs that a run reads, and opens each in the right way.

/** Stands for the records that a caller of the library has in memory. */
const IN_MEMORY: LogFile = { path: "<records>", realPath: "<records>", size: undefined, inFolder: false };

/** Returns the files, and a summary that so far says only what the search found. */
export function findLogs(input: LogInput, { local }: Options): { files: LogFile[]; summary: ReadSummary } {
  const localFolders = local ? localLogFolders(input.host.env) : [];
  const named = findFiles(input.paths);
  const localFiles = findFiles(localFolders.flatMap(expandPattern)).files.map((file) => ({ ...file, inFolder: true }));
  const files = [...named.files, ...localFiles].filter(({ path, inFolder }) => !inFolder || !isAgentsOtherFile(path));

  const summary = emptyReadSummary();
  summary.notSearched = named.notSearched;
  if (localFiles.length === 0) summary.localMisses = localFolders;
  const seen = new Set<string>();
  for (const { path, realPath } of files) {
    if (seen.has(realPath)) summary.readTwice.push(displayName(path));
    seen.add(realPath);
  }

  // A pipe has no size, and then the total is unknown.
  const sizes = files.map(({ size }) => size ?? Number.NaN);
  input.progress?.expect(sum(sizes) || undefined);
  return { files: input.records ? [IN_MEMORY, ...files] : files, summary };
}

export async function readLogFile(
  file: LogFile,
  input: LogInput,
  readOptions: ReadOptions,
  sink: CallSink,
): Promise<FileSummary> {
  if (file === IN_MEMORY) return readArray(file.path, input.records ?? [], readOptions, sink);
  const name = displayName(file.path);
  if (file.unreachable) return { ...emptyFileSummary(name), unrecognised: { reason: file.unreachable, advice: [] } };
  try {
    const format = formatOfDatabase(file.path);
    if (format?.database) return await readSessionDatabase(name, format.name, format.database, readOptions, sink);
    const { summary } = await readLog(name, openBytes(file, input.host, input.progress), readOptions, sink);
    return summary;
  } catch (error) {
    throw toReadError(file.path, error);
  }
}
