// What reading came to, apart from the calls.

/** A record that could not be read. */
export interface Problem {
  line: number;
  reason: string;
}

export const PROBLEMS_SHOWN = 5;

/** One file. */
export interface Source {
  file: string;
  format: string;
  calls: number;
  unreadable: number;
  /** The first few of the unreadable records. */
  problems: Problem[];
  /** Results whose call is not in the file. */
  orphans: number;
  /** Labels that its calls have: those that the plan names, and a sample of the others. */
  labelKeys: Set<string>;
  /** Set if no format knew the file. */
  refusal?: Refusal;
}

export interface Refusal {
  reason: string;
  advice: string;
  /** What the file holds, if it is a saved report. A pipe could not be read again for it. */
  savedReport?: unknown;
}

/** The files of a run. */
export interface Ledger {
  sources: Source[];
  passedOver: Source[];
  /** Files that the paths named more than once. */
  readTwice: string[];
  /** Given in place of a log, to a command that takes one. */
  savedReport?: unknown;
}
