// Writing to stdout and stderr. A closed pipe is not an error; any other failed write is.

import { UserError } from "../../core/user-error.js";
import { printable } from "../../render/escape.js";
import { maskAddresses, maskSecrets } from "../../text/secrets.js";
import type { Host, Stream } from "./host.js";

/** What a reader that has gone away looks like: on a pipe, on a socket, on Windows, and on any later write. */
const CLOSED = ["EPIPE", "ECONNRESET", "EOF", "ERR_STREAM_DESTROYED"];

/** An indented line continues the one before it, and editors can jump to one that starts with `file:line:`. */
const NEEDS_NO_PREFIX = /^(?: |\S+:\d+: )/;

export class Output {
  /** Whether the reader of stdout has gone, as `head` does. */
  closed = false;
  hidesAddresses = false;

  constructor(private readonly host: Host) {
    // Failures are taken from each write's callback. Without a listener, Node would also exit 1: a failed gate.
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
    const text = lines.map((line) => `${NEEDS_NO_PREFIX.test(line) ? "" : "first-try: "}${printable(line)}\n`).join("");
    if (text) await write(this.host.stderr, text);
  }
}

/** Resolves when the text has been taken: true, or false if nobody is reading. */
function write(stream: Stream, text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    stream.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error || CLOSED.includes(error.code ?? "")) resolve(!error);
      else
        reject(
          new UserError(
            `the output could not be written (${error.message}).`,
            "It is incomplete. Check the disk's free space, or redirect it elsewhere.",
          ),
        );
    });
  });
}
