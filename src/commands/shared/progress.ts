// Shows on stderr how far a long run has come. The line appears only in a terminal, and only after a second.

import type { Progress } from "../../read/input/bytes.js";
import { formatCount } from "../../text/words.js";
import type { Stream } from "./host.js";

const QUIET_MS = 1000;
const REDRAW_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

export async function withProgress<Result>(
  stderr: Stream,
  work: (progress: Progress | undefined) => Promise<Result>,
): Promise<Result> {
  if (!stderr.isTTY) return work(undefined);
  let total: number | undefined;
  let done = 0;
  let drawn = false;
  const started = Date.now();
  const timer = setInterval(() => {
    if (Date.now() - started < QUIET_MS) return;
    const megabytes = (bytes: number): string => formatCount(Math.round(bytes / 1e6));
    const share = total ? ` of ${megabytes(total)} MB (${Math.min(100, Math.floor((100 * done) / total))}%)` : " MB";
    stderr.write(`${CLEAR_LINE}reading: ${megabytes(Math.min(done, total ?? done))}${share}`);
    drawn = true;
  }, REDRAW_MS);
  try {
    return await work({
      expect(bytes) {
        [total, done] = [bytes, 0];
      },
      advance(bytes) {
        done += bytes;
      },
    });
  } finally {
    clearInterval(timer);
    if (drawn) stderr.write(CLEAR_LINE);
  }
}
