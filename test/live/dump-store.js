// Prints the rows of an agent's database that hold its sessions, one a line, with their JSON parsed.
import { DatabaseSync } from "node:sqlite";
import { zstdDecompressSync } from "node:zlib";

const COLUMNS = {
  session: "id, parent_id, directory, time_created",
  message: "id, session_id, time_created, data",
  part: "id, message_id, session_id, data",
  session_v2: "id, parent_id, directory, time_created",
  session_message: "id, session_id, type, seq, data",
  transcript_events: "session_id, seq, event_json, event_zstd",
};

const database = new DatabaseSync(process.argv[2], { readOnly: true });
const tables = database.prepare("select name from sqlite_master where type = 'table'").all();
for (const { name: table } of tables.filter(({ name }) => name in COLUMNS)) {
  for (const row of database.prepare(`select ${COLUMNS[table]} from ${table}`).all()) {
    for (const key of ["data", "event_json"]) if (row[key]) row[key] = JSON.parse(row[key]);
    if (row.event_zstd) row.event_zstd = JSON.parse(zstdDecompressSync(row.event_zstd));
    console.log(JSON.stringify({ table, row }));
  }
}
