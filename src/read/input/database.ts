// Reads the SQLite databases in which some agents keep their sessions. It never changes one, or leaves a file beside
// it.

import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

export type DatabaseRow = Record<string, unknown>;

/** Runs a query. A column that holds text compressed with zstd is returned as that text. */
export type Query = (sql: string, ...values: unknown[]) => Iterable<DatabaseRow>;

/** The part of `node:sqlite` that we use. We declare it here because Node 20, whose types we build with, lacks it. */
interface Sqlite {
  DatabaseSync: new (
    location: URL,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { iterate(...values: unknown[]): Iterable<DatabaseRow> }; close(): void };
}
type Zlib = { zstdDecompressSync?: (bytes: Uint8Array) => Buffer };

/** Thrown for a database that cannot be read on this machine, or in its present state. */
export class DatabaseError extends Error {}

/** Opens the database, and yields the records that `recordsIn` makes from its rows. */
export async function* readDatabase(
  path: string,
  recordsIn: (query: Query) => Iterable<unknown>,
): AsyncIterable<unknown> {
  const moduleName = "node:sqlite";
  const { zstdDecompressSync: unpack } = (await import("node:zlib")) as Zlib;
  // We need SQLite to open a URL. The Node release that added this also added zstd, so we test for that.
  if (!unpack) throw new DatabaseError(`reading it needs Node 22.15 or later, and this is ${process.versions.node}`);
  const { DatabaseSync }: Sqlite = await import(moduleName);
  try {
    const database = new DatabaseSync(locationOf(realpathSync(path)), { readOnly: true });
    try {
      yield* recordsIn(function* (sql, ...values) {
        for (const row of database.prepare(sql).iterate(...values)) {
          for (const [column, value] of Object.entries(row)) {
            if (value instanceof Uint8Array) row[column] = unpack(value).toString();
          }
          yield row;
        }
      });
    } finally {
      database.close();
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ERR_SQLITE_ERROR" ? new DatabaseError(`SQLite cannot read it (${message})`) : error;
  }
}

/**
 * With `readOnly` alone, SQLite would create the files `-shm` and `-wal`. With `immutable` it does not, but it misses
 * the latest calls, which are in an existing `-wal`.
 */
function locationOf(path: string): URL {
  const hasJournal = existsSync(`${path}-wal`);
  if (hasJournal && !existsSync(`${path}-shm`))
    throw new DatabaseError("it has a -wal file and no -shm file, which starting its program once would mend");
  return new URL(hasJournal ? "?readonly_shm=1" : "?immutable=1", pathToFileURL(path));
}
