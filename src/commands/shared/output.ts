// Writing to stdout and stderr. A closed pipe is not an error; any other failed write is.

import { UserError } from "../../core/user-error.js";
import { printable, withoutCiCommands } from "../../render/escape.js";
import { maskAddresses, maskSecrets } from "../../text/secrets.js";
import { columnsOf, type Host, type Stream } from "./host.js";

/**
 * The error codes that mean that nobody is reading any more: on a pipe, on a socket, on Windows, and on any later
 * write.
 */
const CLOSED = ["EPIPE", "ECONNRESET", "EOF", "ERR_STREAM_DESTROYED"];

/**
 * We put no `first-try:` before an indented line, which continues the one above, or before `file:line:`, which editors
 * can jump to.
 */
const NEEDS_NO_PREFIX = /^(?: |\S+:\d+: )/;

export class Output {
  /** Whether the reader of stdout has gone, as `head` does. */
  closed = false;
  hidesAddresses = false;

  constructor(private readonly host: Host) {
    // We learn of a failed write from its callback. But without this listener Node would also exit with 1, which means
    // that a gate failed.
    for (const stream of [host.stdout, host.stderr]) stream.on("error", () => {});
  }

  async print(text: string): Promise<void> {
    if (!this.closed && text) this.closed = !(await write(this.host.stdout, text));
  }

  /** Writes messages to stderr, each under the program's name. */
  warn(lines: string[]): Promise<void> {
    return this.warnUnmasked(lines.map(maskSecrets).map((line) => (this.hidesAddresses ? maskAddresses(line) : line)));
  }

  /** For messages that were made from a masked result. Masking them again could hide a tool's name. */
  async warnUnmasked(lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    const width = columnsOf(this.host.stderr);
    const wrapMessage =
      width < Infinity ? (await import("../../render/wrap.js")).wrapMessage : (line: string) => [printable(line)];
    const wrapped = lines.flatMap((line) =>
      wrapMessage(NEEDS_NO_PREFIX.test(line) ? line : `first-try: ${line}`, width),
    );
    await write(this.host.stderr, `${wrapped.join("\n")}\n`);
  }
}

/** Resolves to true when the text has been written, or to false if nobody is reading. */
function write(stream: Stream, text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    stream.write(withoutCiCommands(text), (error?: NodeJS.ErrnoException | null) => {
      if (!error || CLOSED.includes(error.code ?? "")) return resolve(!error);
      const advice = "It is incomplete. Check the disk's free space, or redirect it elsewhere.";
      reject(new UserError(`the output could not be written (${error.message}).`, advice));
    });
  });
}
