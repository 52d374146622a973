import { sum } from "../core/counts.js";
import { type ReadOptions, readOptionsOf } from "../core/options/read-options.js";
import type { Options } from "../core/options/table.js";
import { formatOfDatabase, isAgentsOtherFile, localLogFolders } from "../read/formats/index.js";
import { type Bytes, fileBytes, openBytes, uncompressed } from "../read/input/bytes.js";
import { withConnectionsInTimeOrder } from "../read/input/connection-order.js";
import { isFileWithId, withoutGzipCopies, withoutRepeatedPaths } from "../read/input/each-once.js";
import { displayName, expandPattern, findFiles, type LogFile, toReadError } from "../read/input/paths.js";
import { type CallSink, readLog } from "../read/read.js";
import { readArray, readSessionDatabase } from "../read/read-values.js";
import { emptyFileSummary, emptyReadSummary, type FileSummary, type ReadSummary } from "../read/summary.js";
import type { LogInput } from "./input.js";

// Lists the logs that a run reads, and opens each in the right way.

/** Stands for the records that a caller of the library has in memory. */
const IN_MEMORY: LogFile = { path: "<records>", realPath: "<records>", size: undefined, inFolder: false };

/** Returns the files, and a summary that so far says only what the search found. */
export async function findLogs(input: LogInput, options: Options): Promise<{ files: LogFile[]; summary: ReadSummary }> {
  const summary = emptyReadSummary();
  const localFolders = options.local ? localLogFolders(input.host.env) : [];
  const named = findFiles(input.paths);
  const localFiles = findFiles(localFolders.flatMap(expandPattern)).files.map((file) => ({ ...file, inFolder: true }));
  if (localFiles.length === 0) summary.localMisses = localFolders;

  const isOutput = (file: LogFile): boolean => input.outputFile !== undefined && isFileWithId(file, input.outputFile);
  const found = withoutRepeatedPaths([...named.files, ...localFiles]).filter(
    ({ path, inFolder }) => !inFolder || !isAgentsOtherFile(path),
  );
  // `> calls.jsonl` has emptied the file before we start. After `>>`, it may still hold calls.
  summary.ownOutput = found.find((file) => isOutput(file) && (file.size !== 0 || !file.inFolder))?.path;
  const files = withConnectionsInTimeOrder(await withoutGzipCopies(found.filter((file) => !isOutput(file))));

  const counted = new Set(files.map(({ realPath }) => realPath));
  for (const other of withoutRepeatedPaths(named.others)) {
    if (!counted.has(other.realPath) && !isOutput(other) && (await startsWithCalls(other, options)))
      summary.uncounted.push(other.path);
  }

  // A pipe has no size, and then the total is unknown.
  const sizes = files.map(({ size }) => size ?? Number.NaN);
  input.progress?.expect(sum(sizes) || undefined);
  return { files: input.records ? [IN_MEMORY, ...files] : files, summary };
}

const PROBE_BYTES = 256 * 1024;

/** Reads the start of a file, only to see whether it holds calls. */
async function startsWithCalls({ path }: LogFile, options: Options): Promise<boolean> {
  async function* start(): Bytes {
    let size = 0;
    for await (const chunk of await uncompressed(fileBytes(path))) {
      yield chunk;
      size += chunk.length;
      if (size >= PROBE_BYTES) return;
    }
  }
  try {
    const { summary } = await readLog(path, start(), readOptionsOf(options), { add: () => {} });
    return summary.calls > 0 || summary.unread.length > 0;
  } catch {
    // We were not asked to read this file, so it is no error if we cannot.
    return false;
  }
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
