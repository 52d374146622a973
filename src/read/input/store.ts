// SQLite databases in which agents keep their sessions. Reading one changes nothing, and leaves no file beside it.

import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";

export type DatabaseRow = Record<string, unknown>;
export type Query = (sql: string, ...values: unknown[]) => Iterable<DatabaseRow>;

/** What is used of modules that the oldest supported Node lacks. */
interface Sqlite {
  DatabaseSync: new (
    location: URL,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { iterate(...values: unknown[]): Iterable<DatabaseRow> }; close(): void };
}
const { zstdDecompressSync } = zlib as { zstdDecompressSync?: (bytes: Uint8Array) => Buffer };

/** A store that cannot be read here and now. */
export class DatabaseError extends Error {}

/** A text that a store keeps as it is, or compressed with zstd. */
export function storedText(value: unknown): string {
  return value instanceof Uint8Array ? `${zstdDecompressSync?.(value)}` : `${value}`;
}

/** Gives what `recordsIn` makes of the store's rows. */
export async function* readDatabase(
  path: string,
  recordsIn: (query: Query) => Iterable<unknown>,
): AsyncIterable<unknown> {
  const moduleName = "node:sqlite";
  // Node gained zstd in the release that let SQLite open a URL.
  if (!zstdDecompressSync)
    throw new DatabaseError(`reading it needs Node 22.15 or later, and this is ${process.versions.node}`);
  const { DatabaseSync }: Sqlite = await import(moduleName);
  try {
    const database = new DatabaseSync(locationOf(realpathSync(path)), { readOnly: true });
    try {
      yield* recordsIn((sql, ...values) => database.prepare(sql).iterate(...values));
    } finally {
      database.close();
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ERR_SQLITE_ERROR" ? new DatabaseError(`SQLite cannot read it (${message})`) : error;
  }
}

/** `readOnly` alone writes the files `-shm` and `-wal`. `immutable` does not, but misses the calls that are in `-wal`. */
function locationOf(path: string): URL {
  const hasJournal = existsSync(`${path}-wal`);
  if (hasJournal && !existsSync(`${path}-shm`))
    throw new DatabaseError("it has a -wal file and no -shm file, which starting its program once would mend");
  return new URL(hasJournal ? "?readonly_shm=1" : "?immutable=1", pathToFileURL(path));
}
