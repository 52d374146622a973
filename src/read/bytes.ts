// A file -> its bytes -> its text, a block at a time.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { STDIN } from "./paths.js";

export type Bytes = AsyncIterable<Buffer>;

export const NEWLINE = 0x0a;
export const CHUNK_BYTES = 64 * 1024;
/** A longer line is handed on in parts. */
const BLOCK_BYTES = 1024 * 1024;
const HEAD_BYTES = 8;

export function openBytes(path: string, stdin: () => Bytes): Bytes {
  return path === STDIN ? stdin() : createReadStream(path, { highWaterMark: CHUNK_BYTES });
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
export async function* decode(bytes: Bytes): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of bytes) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end === 0 && heldBytes < BLOCK_BYTES) {
      held.push(chunk);
      heldBytes += chunk.length;
      continue;
    }
    yield decoder.decode(Buffer.concat([...held, chunk.subarray(0, end)]), { stream: true });
    held = [chunk.subarray(end)];
    heldBytes = chunk.length - end;
  }
  yield decoder.decode(Buffer.concat(held));
}
