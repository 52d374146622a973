// `--cache`: each file's calls, kept so that the next run need not read it again. No fault of the cache stops a run.
import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { ReadOptions } from "../core/options/read-options.js";
import type { LogFile } from "../read/input/paths.js";
import { parseJson } from "../text/json.js";
import type { FileCalls } from "./threads/read-file.js";

const DAY_MS = 86_400_000;
const UNUSED_DAYS = 30;
/** An entry's first line, which is a `Header` as JSON, ends within this. */
const HEADER_BYTES = 8192;

/** Where one file's calls are kept. It is plain data, so that a worker thread can fill it. */
export interface CacheEntry {
  path: string;
  log: string;
  /** The log as it was before it was read. Its ctime changes with any write, even one that restores its size and mtime. */
  stamp: string;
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
  /** All that decides a file's calls, apart from the file. */
  private readonly settingsKey: string;

  constructor({ XDG_CACHE_HOME = "", HOME }: NodeJS.ProcessEnv, readOptions: ReadOptions) {
    this.folder = join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(HOME || homedir(), ".cache"), "first-try");
    const zone = [process.env.TZ, Intl.DateTimeFormat().resolvedOptions().timeZone];
    this.settingsKey = JSON.stringify([
      buildId(),
      process.version,
      zone,
      { ...readOptions, errorPatterns: readOptions.errorPatterns.map(String) },
    ]);
    ignoringErrors(() => fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 }));
  }

  /** A call holds its file's name as it was given, so that is part of the key. */
  entryFor({ path, realPath }: LogFile): CacheEntry | undefined {
    const stats = ignoringErrors(() => fs.statSync(realPath, { bigint: true }));
    const stamp = stats && [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(" ");
    return stamp
      ? { path: join(this.folder, digest([this.settingsKey, path, realPath].join("\0"))), log: realPath, stamp }
      : undefined;
  }

  has({ path, stamp }: CacheEntry): boolean {
    return ignoringErrors(() => headerOf(path))?.stamp === stamp;
  }

  /** Undefined if the entry is stale or damaged. */
  read({ path, stamp }: CacheEntry): FileCalls | undefined {
    return ignoringErrors(() => {
      const bytes = fs.readFileSync(path);
      const [header, body] = [headerIn(bytes), bytes.subarray(bytes.indexOf("\n") + 1)];
      if (header?.stamp !== stamp || header.checksum !== digest(body)) return undefined;
      ignoringErrors(() => fs.utimesSync(path, new Date(), new Date()));
      return deserialize(body);
    });
  }

  /** Deletes the entries whose log is gone, that are damaged, or that have long been unused. */
  deleteStaleEntries(): void {
    for (const name of ignoringErrors(() => fs.readdirSync(this.folder)) ?? []) {
      const path = join(this.folder, name);
      ignoringErrors(() => {
        const days = (Date.now() - fs.statSync(path).mtimeMs) / DAY_MS;
        // Another run may still be writing a draft.
        const isDead = name.endsWith(".draft")
          ? days > 1
          : days > UNUSED_DAYS || !fs.existsSync(headerOf(path)?.log ?? "");
        if (isDead) fs.rmSync(path);
      });
    }
  }
}

/** The bundle's own code, since two builds of one version may read a log otherwise. */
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

/** A run beside this one sees the old entry or the new, and never half of one. */
export function writeEntry({ path, log, stamp }: CacheEntry, calls: FileCalls): void {
  const draft = `${path}.${randomUUID()}.draft`;
  ignoringErrors(() => {
    const body = serialize(calls);
    const header: EntryHeader = { log, stamp, checksum: digest(body) };
    fs.writeFileSync(draft, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), body]), { mode: 0o600 });
    fs.renameSync(draft, path);
  });
}
