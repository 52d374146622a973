// Makes sure that no log is counted twice, and that we never read our own output.
import { type BigIntStats, statSync } from "node:fs";
import { fileBytes, uncompressed } from "./bytes.js";
import type { LogFile } from "./paths.js";

/** Identifies a file, whichever path or link leads to it. */
export type FileId = Pick<BigIntStats, "dev" | "ino">;

/**
 * Drops each file that an earlier path has already led to. A file that the user named stays named, even if a folder
 * has it too.
 */
export function withoutRepeatedPaths(files: LogFile[]): LogFile[] {
  const byRealPath = new Map<string, LogFile>();
  for (const file of files) {
    const first = byRealPath.get(file.realPath);
    byRealPath.set(file.realPath, first ? { ...first, inFolder: first.inFolder && file.inFolder } : file);
  }
  return [...byRealPath.values()];
}

export function isFileWithId({ realPath, size }: LogFile, id: FileId): boolean {
  const stats = size === undefined ? undefined : statSync(realPath, { bigint: true, throwIfNoEntry: false });
  return stats?.dev === id.dev && stats.ino === id.ino;
}

/**
 * Drops `a.jsonl.gz` if `a.jsonl` starts with all of its content. If not, it is an older log that only has the same
 * name.
 */
export async function withoutGzipCopies(files: LogFile[]): Promise<LogFile[]> {
  const byRealPath = new Map(files.map((file) => [file.realPath, file]));
  const kept: LogFile[] = [];
  for (const file of files) {
    const plain = file.realPath.endsWith(".gz") ? byRealPath.get(file.realPath.slice(0, -".gz".length)) : undefined;
    // A damaged archive is no copy. Reading it will report the damage.
    const isCopy = plain && (await isStartOf(file, plain).catch(() => false));
    if (!isCopy) kept.push(file);
  }
  return kept;
}

async function isStartOf(gzipped: LogFile, plain: LogFile): Promise<boolean> {
  let at = 0;
  for await (const chunk of await uncompressed(fileBytes(gzipped.realPath))) {
    const original: Buffer[] = [];
    for await (const part of fileBytes(plain.realPath, at, at + chunk.length)) original.push(part);
    if (!chunk.equals(Buffer.concat(original))) return false;
    at += chunk.length;
  }
  return true;
}
