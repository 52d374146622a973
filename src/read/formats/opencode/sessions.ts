import { asText, dig, firstOf, isObject, listAt, nameAt, parseJson } from "../../../text/json.js";
import type { DatabaseRow, Query } from "../../input/database.js";

// Reads a session as OpenCode 1 or 2 exports it, and builds such exports from their databases.

interface Session {
  id: string | undefined;
  parent: string | undefined;
  directory: string | undefined;
  messages: { isFromUser: boolean; model: string | undefined; directory: string | undefined; parts: unknown[] }[];
}

export function isExportedSession(record: unknown): boolean {
  const first = dig(record, "messages", 0);
  const isVersion2 = nameAt(record, "info", "id")?.startsWith("ses") && nameAt(first, "type") !== undefined;
  return isObject(dig(record, "info")) && (isObject(dig(first, "info")) || isVersion2 === true);
}

/**
 * In version 1 a message is `{ info, parts }`. In version 2 it has its fields directly, and its parts are its
 * `content`.
 */
export function sessionIn(record: unknown): Session {
  const info = dig(record, "info");
  return {
    id: nameAt(info, "id"),
    parent: nameAt(info, "parentID"),
    directory: nameAt(info, "directory") ?? nameAt(info, "location", "directory"),
    messages: listAt(record, "messages").map((message) => ({
      isFromUser: (dig(message, "info", "role") ?? dig(message, "type")) === "user",
      model: nameAt(message, "info", "modelID") ?? nameAt(message, "model", "id"),
      directory: nameAt(message, "info", "path", "cwd"),
      parts: listAt(firstOf(message, "parts", "content")),
    })),
  };
}

/**
 * An upgrade to version 2 copies the old sessions into new tables, and leaves the old tables behind. So we read an
 * old session only if it was not copied, which happens if version 1 is still in use.
 */
export function* sessionsInDatabase(query: Query): Iterable<unknown> {
  const tables = Array.from(query("select name from sqlite_master where type = 'table'"), ({ name }) => name);
  const sessionsOf = (table: string): DatabaseRow[] => [
    ...query(`select id, parent_id, directory from ${table} order by time_created, id`),
  ];
  const infoOf = ({ id, parent_id, directory }: DatabaseRow): object => ({ id, parentID: parent_id, directory });

  const isVersion2 = tables.includes("session_v2");
  const newSessions = isVersion2 ? sessionsOf("session_v2") : [];
  const copied = new Set(newSessions.map(({ id }) => id));
  // If the database has neither table, this query fails, and the user is told.
  const oldSessions = isVersion2 && !tables.includes("part") ? [] : sessionsOf("session");

  for (const row of oldSessions.filter(({ id }) => !copied.has(id))) {
    yield { info: infoOf(row), messages: version1Messages(query, row.id) };
  }
  for (const row of newSessions) yield { info: infoOf(row), messages: version2Messages(query, row.id) };
}

/** A row keeps its ids in columns, so we put them back. We skip the parts that cannot be calls. */
function version1Messages(query: Query, session: unknown): unknown[] {
  const parts = new Map<unknown, unknown[]>();
  for (const row of query(
    `select id, message_id, data from part where session_id = ? and data like '%"tool"%' order by id`,
    session,
  )) {
    const part = { ...Object(parseJson(asText(row.data))), id: row.id, messageID: row.message_id, sessionID: session };
    parts.set(row.message_id, [...(parts.get(row.message_id) ?? []), part]);
  }
  const rows = query("select id, data from message where session_id = ? order by time_created, id", session);
  return Array.from(rows, (row) => ({ info: parseJson(asText(row.data)), parts: parts.get(row.id) }));
}

function version2Messages(query: Query, session: unknown): unknown[] {
  const rows = query("select id, type, data from session_message where session_id = ? order by seq", session);
  return Array.from(rows, ({ id, type, data }) => ({ ...Object(parseJson(asText(data))), id, type }));
}
