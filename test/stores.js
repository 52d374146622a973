// Builds an agent's database from `{ table, row }` records, where Node has SQLite.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import zlib from "node:zlib";

export const hasSqlite = zlib.zstdCompressSync !== undefined;

function stored([column, value]) {
  if (typeof value !== "object" || value === null) return value;
  return column.endsWith("_zstd") ? zlib.zstdCompressSync(JSON.stringify(value)) : JSON.stringify(value);
}

/** Returns the database, still open, so that its newest rows are in its `-wal` file. */
export function buildStore(path, records) {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  mkdirSync(dirname(path), { recursive: true });
  const database = new DatabaseSync(path);
  database.exec("pragma journal_mode = wal; pragma synchronous = off");
  for (const { table, row } of records) {
    const columns = Object.keys(row);
    database.exec(`create table if not exists ${table} (${columns})`);
    database
      .prepare(`insert into ${table} (${columns}) values (${columns.map(() => "?")})`)
      .run(...Object.entries(row).map(stored));
  }
  return database;
}
