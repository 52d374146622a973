// What each log format must provide. A format only says what happened. It never counts, prints or decides what a retry
// is.

import type { ReadOptions } from "../core/options/read-options.js";
import type { CallBuilder } from "./call-builder.js";
import type { ShellTools } from "./helpers/commands.js";
import type { Query } from "./input/database.js";
import type { FastLineParser, RecordPosition } from "./input/parsed-item.js";

export interface LogFormat {
  name: string;
  /** For the transcripts of a coding agent, the name that its users know it by. */
  agentName?: string;
  /** The format's tools that run a command line. Other tools are taken for shells only if their name suggests it. */
  shells?: ShellTools;
  /**
   * For a coding agent, says whether a tool is one of its own. `server` is the MCP server that the log names for the
   * call.
   */
  isBuiltIn?(tool: string, server: string | undefined): boolean;
  /**
   * The folders where the agent keeps its logs, for `--local`. They need not exist. A `*` matches any part of one name.
   */
  logFolders?(home: string, env: NodeJS.ProcessEnv): string[];
  /** Matches the names of files that the agent keeps beside its logs, but that are not logs. */
  otherFiles?: RegExp;
  database?: SessionDatabase;
  /**
   * Whether this record shows that the log is a program's captured output. If so, lines of plain text are its stderr,
   * and not damage.
   */
  hasStderr?(record: unknown): boolean;
  /**
   * Says whether a record belongs to this format.
   *
   * After `sure`, this format reads the record and those that follow, until another format is sure of one. A `maybe`
   * counts only if no format is sure of any of the file's first records.
   */
  recognise(record: unknown, readOptions: ReadOptions): "sure" | "maybe" | undefined;
  open(log: CallBuilder): FormatReader;
}

/** A database in which the program keeps its sessions. */
export interface SessionDatabase {
  name: RegExp;
  /**
   * Returns the sessions in the shape that the format reads from a file. Do not read other tables, which hold
   * credentials.
   */
  recordsIn(query: Query): Iterable<unknown>;
  /** A sentence that tells the user another way to get the same calls, in case the database cannot be read. */
  alternative?: string;
}

/** Reads the records of one file, and reports the calls and results in them to its CallBuilder. */
export interface FormatReader {
  read(record: unknown, place: RecordPosition): void;
  /** Lets the reader keep a record that another format would otherwise claim. */
  continuesWith?(record: unknown): boolean;
  end?(): void;
  /** A faster way to parse this format's lines. Its output goes only to `read`. */
  fastParser?: FastLineParser | undefined;
}

export const sureIf = (holds: unknown): "sure" | undefined => (holds ? "sure" : undefined);
