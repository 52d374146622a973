// `--cache` keeps the calls of each file, so that the next run does not have to read the file again. The cache only
// saves time, so none of its errors may stop a run.

import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Call } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import type { LogFile } from "../read/input/paths.js";
import type { FileSummary } from "../read/summary.js";
import { parseJson } from "../text/json.js";

const DAY_MS = 86_400_000;
const UNUSED_DAYS = 30;
const ENTRY_NAME = /^[\da-f]{40}$/;
const DRAFT_NAME = /^[\da-f]{40}\.[\da-f-]{36}\.draft$/;
/** An entry's first line is its header, as JSON. It is never longer than this. */
const HEADER_BYTES = 8192;

/** Says where one file's calls are kept. It is plain data, so that it can be sent to the thread that reads the file. */
export interface CacheEntry {
  path: string;
  log: string;
  /**
   * Describes the log as it was before we read it. It includes the ctime, which changes with every write, even one that
   * restores the size and the mtime.
   */
  stamp: string;
}

/** All that we learn from reading one file. */
export interface FileCalls {
  summary: FileSummary;
  calls: Call[];
}

type EntryHeader = Pick<CacheEntry, "log" | "stamp"> & { checksum: string };

const digest = (data: string | Buffer): string => createHash("sha1").update(data).digest("hex");

function ignoringErrors<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class Cache {
  private readonly folder: string;
  /** Everything other than the file itself that decides what calls we read from it. */
  private readonly settingsKey: string;

  constructor({ XDG_CACHE_HOME = "", HOME }: NodeJS.ProcessEnv, readOptions: ReadOptions) {
    this.folder = join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(HOME || homedir(), ".cache"), "first-try");
    const zone = [process.env.TZ, Intl.DateTimeFormat().resolvedOptions().timeZone];
    const patterns = [readOptions.errorPatterns.map(String), readOptions.okPatterns.map(String)];
    this.settingsKey = JSON.stringify([buildId(), process.version, zone, readOptions, patterns]);
    ignoringErrors(() => fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 }));
  }

  entryFor({ path, realPath }: LogFile): CacheEntry | undefined {
    const stats = ignoringErrors(() => fs.statSync(realPath, { bigint: true }));
    if (!stats) return undefined;
    // Each call holds its file's name as the user typed it, so that name is part of the key.
    const name = digest([this.settingsKey, path, realPath].join("\0"));
    const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(" ");
    return { path: join(this.folder, name), log: realPath, stamp };
  }

  has({ path, stamp }: CacheEntry): boolean {
    return ignoringErrors(() => headerOf(path))?.stamp === stamp;
  }

  /** Returns undefined if the entry is out of date or damaged. */
  read({ path, stamp }: CacheEntry): FileCalls | undefined {
    return ignoringErrors(() => {
      const bytes = fs.readFileSync(path);
      const [header, body] = [headerIn(bytes), bytes.subarray(bytes.indexOf("\n") + 1)];
      if (header?.stamp !== stamp || header.checksum !== digest(body)) return undefined;
      ignoringErrors(() => fs.utimesSync(path, new Date(), new Date()));
      return deserialize(body);
    });
  }

  /**
   * Deletes an entry if its log is gone, or if no run has used it for a long time. It never deletes a file that we did
   * not write.
   */
  deleteStaleEntries(): void {
    for (const name of ignoringErrors(() => fs.readdirSync(this.folder)) ?? []) {
      const path = join(this.folder, name);
      ignoringErrors(() => {
        const days = (Date.now() - fs.statSync(path).mtimeMs) / DAY_MS;
        // A draft that is less than a day old may belong to a run that is still writing it.
        if (DRAFT_NAME.test(name) && days > 1) fs.rmSync(path);
        const header = ENTRY_NAME.test(name) ? headerOf(path) : undefined;
        const isOurs = typeof header?.checksum === "string" && typeof header.log === "string";
        if (isOurs && (days > UNUSED_DAYS || !fs.existsSync(header.log))) fs.rmSync(path);
      });
    }
  }
}

/** A hash of our own code, because two builds of the same version may read a log differently. */
function buildId(): string {
  const folder = new URL(".", import.meta.url);
  const files = fs.readdirSync(folder).filter((name) => name.endsWith(".js"));
  return files.map((name) => digest(fs.readFileSync(new URL(name, folder)))).join("");
}

function headerIn(bytes: Buffer): EntryHeader | undefined {
  return parseJson(bytes.toString("utf8", 0, bytes.indexOf("\n"))) as EntryHeader | undefined;
}

function headerOf(path: string): EntryHeader | undefined {
  const [file, start] = [fs.openSync(path, "r"), Buffer.alloc(HEADER_BYTES)];
  try {
    fs.readSync(file, start);
    return headerIn(start);
  } finally {
    fs.closeSync(file);
  }
}

/** Writes a draft and then renames it, so that another run never sees half of an entry. */
export function writeEntry({ path, log, stamp }: CacheEntry, calls: FileCalls): void {
  const draft = `${path}.${randomUUID()}.draft`;
  ignoringErrors(() => {
    const body = serialize(calls);
    const header: EntryHeader = { log, stamp, checksum: digest(body) };
    fs.writeFileSync(draft, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), body]), { mode: 0o600 });
    fs.renameSync(draft, path);
  });
}
