// What a log format must provide. A format says what happened: it never counts, prints or decides what a retry is.

import type { LineParser, Place } from "../input/records.js";
import type { Log } from "./log.js";

export interface Format {
  name: string;
  /** The folders in which its program keeps logs, for `--local`. They need not exist. */
  homes?(home: string, env: NodeJS.ProcessEnv): string[];
  /** Whether this record shows that a file is in this format. */
  recognise(record: unknown): boolean;
  open(log: Log): Reader;
}

/** Reads the records of one file, and tells its `Log` what it finds in them. */
export interface Reader {
  read(record: unknown, place: Place): void;
  end?(): void;
  /** A quicker way to parse its lines, whose values only `read` need understand. */
  parseLine?: LineParser | undefined;
}
