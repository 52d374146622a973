import { CallClassifier, type OnCall } from "../core/classifier.js";
import { readOptionsOf } from "../core/options/read-options.js";
import type { Options } from "../core/options/table.js";
import type { ReadSummary } from "../read/summary.js";
import { addToSummary, checkWhatWasRead } from "./check-read.js";
import { diagnoseEachCall } from "./diagnose-calls.js";
import { findLogs, readLogFile } from "./find-logs.js";
import type { LogInput, ScanExtras } from "./input.js";
import { couldUseCache, openShortcuts } from "./shortcuts.js";

// The loop that every command is built on: it reads the logs one by one, and passes on each call with its role.

/** Calls `onCall` for every call in the logs, in order. Returns what else reading found, such as unreadable lines. */
export async function forEachCall(
  input: LogInput,
  options: Options,
  onCall: OnCall,
  extras: ScanExtras = {},
): Promise<ReadSummary> {
  const readOptions = readOptionsOf(options, extras.needs);
  const classifier = new CallClassifier(options, onCall);
  const { files, summary } = await findLogs(input, options);
  const shortcuts = await openShortcuts(files, input, options, extras);

  try {
    for (const file of files) {
      classifier.repeats.nextFile();
      const sink = { add: diagnoseEachCall(readOptions, classifier.add), drain: extras.drain };
      const read = (await shortcuts.read(file, classifier.add)) ?? (await readLogFile(file, input, readOptions, sink));
      addToSummary(summary, read, { ...input, inFolder: file.inFolder }, options);
    }
  } finally {
    await shortcuts.close();
  }

  classifier.end();
  summary.replaced = classifier.repeats.replaced;
  checkWhatWasRead(summary, options);
  if (couldUseCache(summary, readOptions)) input.onCacheable?.();
  return summary;
}
