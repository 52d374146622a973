// A file -> its bytes -> its text, a block at a time.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { STDIN } from "./paths.js";

export type Bytes = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 64 * 1024;
/** A longer line is handed on in parts. */
const MAX_BLOCK = 1024 * 1024;
const HEAD_BYTES = 8;

export interface Progress {
  /** Undefined if the size of some input is unknown. */
  expect(bytes: number | undefined): void;
  advance(bytes: number): void;
}

export async function* openBytes(path: string, host: { readonly stdin: Bytes }, progress?: Progress): Bytes {
  for await (const chunk of path === STDIN ? host.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    progress?.advance(chunk.length);
    yield chunk;
  }
}

/** The first bytes of a stream, and the stream as it was. */
export async function peek(bytes: Bytes): Promise<{ head: Buffer; bytes: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Bytes {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, bytes: whole() };
}

/** Gzip is known by its first bytes, since stdin has no name. `head` is the start of the content. */
export async function uncompressed(raw: Bytes): Promise<{ head: Buffer; bytes: Bytes }> {
  const start = await peek(raw);
  if (start.head[0] !== 0x1f || start.head[1] !== 0x8b) return start;
  // An error reaches whoever reads the result, so the callback has nothing to do.
  return peek(pipeline(start.bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}));
}

/** Blocks of text that end where a line ends, unless the line is very long. */
export async function* decode(bytes: Bytes): AsyncIterable<string[]> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of bytes) {
    const text = decoder.decode(chunk, { stream: true });
    const [first, last] = [text.indexOf("\n") + 1, text.lastIndexOf("\n") + 1];
    if (first === 0 && unfinished.length < MAX_BLOCK) unfinished += text;
    else {
      // The line that spans two chunks is a block of its own, so that the rest need not be copied.
      yield [unfinished + text.slice(0, first), text.slice(first, last)];
      unfinished = text.slice(last);
    }
  }
  yield [unfinished + decoder.decode()];
}
