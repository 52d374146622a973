// What a log format must provide. A format says what happened: it never counts, prints or decides what a retry is.

import type { ReadOptions } from "../core/options/read-options.js";
import type { CallBuilder } from "./call-builder.js";
import type { ShellTools } from "./helpers/commands.js";
import type { FastLineParser, RecordPosition } from "./input/parsed-item.js";
import type { Query } from "./input/store.js";

export interface LogFormat {
  name: string;
  /** Its tools that run a command line. Any other tool is one if its name says so. */
  shells?: ShellTools;
  /** Where its program keeps logs, for `--local`. A `*` stands for any part of one name. They need not exist. */
  logFolders?(home: string, env: NodeJS.ProcessEnv): string[];
  /** The names of files that its program keeps beside the logs, and that are none. */
  otherFiles?: RegExp;
  database?: SessionDatabase;
  /** Whether this record shows that the log is a program's output, in which any line of text is its stderr. */
  hasStderr?(record: unknown): boolean;
  /**
   * `sure`: this record and those after it are this format's, until another format is sure of one.
   * `maybe`: the file is this format's, if no format is sure of any of its first records.
   */
  recognise(record: unknown, readOptions: ReadOptions): "sure" | "maybe" | undefined;
  open(log: CallBuilder): FormatReader;
}

/** A database in which the program keeps its sessions. */
export interface SessionDatabase {
  name: RegExp;
  /** Its sessions, as the records that the format reads in a file. The other tables hold credentials: leave them alone. */
  recordsIn(query: Query): Iterable<unknown>;
  /** Another way to the same calls. */
  alternative?: string;
}

/** Reads the records of one file, and tells its `Log` what it finds in them. */
export interface FormatReader {
  read(record: unknown, place: RecordPosition): void;
  /** Whether a record that has another format's shape is the next of this one's. */
  continuesWith?(record: unknown): boolean;
  end?(): void;
  /** A quicker way to parse its lines. Only `read` need understand the records that it gives. */
  fastParser?: FastLineParser | undefined;
}

export const sureIf = (holds: unknown): "sure" | undefined => (holds ? "sure" : undefined);
