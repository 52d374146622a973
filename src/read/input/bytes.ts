// A file -> its bytes, a block of lines at a time.

import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { type LogFile, STDIN } from "./paths.js";

export type Bytes = AsyncIterable<Buffer>;

export interface Progress {
  /** Undefined if the size of some input is unknown. */
  expect(bytes: number | undefined): void;
  advance(bytes: number): void;
}

const CHUNK_BYTES = 64 * 1024;
const CHUNKS_BETWEEN_PAUSES = 16;
/** A longer line is handed on in parts. */
const MAX_BLOCK = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

export async function* openBytes(
  { path, size }: Pick<LogFile, "path"> & Partial<LogFile>,
  host: { readonly stdin: Bytes },
  progress?: Progress,
): Bytes {
  const bytes = path === STDIN ? host.stdin : size === undefined ? createReadStream(path) : fileBytes(path);
  for await (const chunk of bytes) {
    progress?.advance(chunk.length);
    yield chunk;
  }
}

/** Blocking reads: with every core busy, a stream waits for its helper thread at each chunk. */
export async function* fileBytes(path: string, start = 0, end = Infinity): Bytes {
  const file = openSync(path, "r");
  try {
    for (let at = start, chunks = 1; at < end; chunks++) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
      const size = readSync(file, buffer, 0, buffer.length, at);
      if (size === 0) return;
      at += size;
      yield buffer.subarray(0, size);
      // Timers and messages from other threads get their turn.
      if (chunks % CHUNKS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

/** The start of a stream, up to where `isEnough` says, and the stream as it was. */
export async function peek(bytes: Bytes, isEnough: (head: Buffer) => boolean): Promise<{ head: Buffer; bytes: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* whole(): Bytes {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, bytes: whole() };
}

/** Gzip is known by its first bytes, since stdin has no name. */
export async function uncompressed(raw: Bytes): Promise<Bytes> {
  const { head, bytes } = await peek(raw, ({ length }) => length >= 2);
  if (head[0] !== 0x1f || head[1] !== 0x8b) return bytes;
  const { createGunzip } = await import("node:zlib");
  // An error reaches whoever reads the result, so the callback has nothing to do.
  return pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** Blocks that end where a line ends, unless the line is very long. */
export async function* lineBlocks(bytes: Bytes): Bytes {
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    const end = size < MAX_BLOCK ? chunk.lastIndexOf(NEWLINE) + 1 : chunk.length;
    if (end > 0) {
      // Only the line that spans two chunks is copied.
      const rest = size === 0 ? 0 : chunk.indexOf(NEWLINE) + 1 || end;
      if (rest > 0) yield Buffer.concat([...unfinished, chunk.subarray(0, rest)]);
      if (rest < end) yield chunk.subarray(rest, end);
      [unfinished, size] = [[], 0];
    }
    unfinished.push(chunk.subarray(end));
    size += chunk.length - end;
  }
  yield Buffer.concat(unfinished);
}
