// Reads the bytes of a file or a pipe, and regroups them into blocks of whole lines.

import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { type LogFile, STDIN } from "./paths.js";

export type Bytes = AsyncIterable<Buffer>;

export interface Progress {
  /** Gives the total size of the input, or undefined if some of it is a pipe. */
  expect(bytes: number | undefined): void;
  advance(bytes: number): void;
}

const CHUNK_BYTES = 64 * 1024;
const CHUNKS_BETWEEN_PAUSES = 16;
/** A line that is longer than this is passed on in parts. */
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

/**
 * Reads a file with blocking calls. When every core is busy, that is faster than a stream, which waits for a helper
 * thread at each chunk.
 */
export async function* fileBytes(path: string, start = 0, end = Infinity): Bytes {
  const file = openSync(path, "r");
  try {
    for (let at = start, chunks = 1; at < end; chunks++) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
      const size = readSync(file, buffer, 0, buffer.length, at);
      if (size === 0) return;
      at += size;
      yield buffer.subarray(0, size);
      // Now and then we pause, so that timers and messages from other threads get their turn.
      if (chunks % CHUNKS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

/**
 * Reads the start of a stream until `isEnough` is satisfied. Returns that start, and a stream that still has all the
 * bytes.
 */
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

/** Unpacks the bytes if they are gzip. We go by the first two bytes, because stdin has no file name. */
export async function uncompressed(raw: Bytes): Promise<Bytes> {
  const { head, bytes } = await peek(raw, ({ length }) => length >= 2);
  if (head[0] !== 0x1f || head[1] !== 0x8b) return bytes;
  const { createGunzip } = await import("node:zlib");
  // Any error also reaches whoever reads the result, so the callback has nothing to do.
  return pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** Yields blocks that end at the end of a line, unless the line is very long. */
export async function* lineBlocks(bytes: Bytes): Bytes {
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    const end = size < MAX_BLOCK ? chunk.lastIndexOf(NEWLINE) + 1 : chunk.length;
    if (end > 0) {
      // Only the one line that spans two chunks is copied. The rest of the chunk is passed on as it is.
      const rest = size === 0 ? 0 : chunk.indexOf(NEWLINE) + 1 || end;
      if (rest > 0) yield Buffer.concat([...unfinished, chunk.subarray(0, rest)]);
      if (rest < end) yield chunk.subarray(rest, end);
      unfinished = [];
      size = 0;
    }
    unfinished.push(chunk.subarray(end));
    size += chunk.length - end;
  }
  yield Buffer.concat(unfinished);
}
