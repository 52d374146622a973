// The parts of `process` that a command uses, and the exit codes. Tests pass in their own streams.
import type { Writable } from "node:stream";

export type Stream = Writable & { isTTY?: boolean; columns?: number; fd?: number };

export interface Host {
  readonly stdin: AsyncIterable<Buffer> & { isTTY?: boolean };
  stdout: Stream;
  stderr: Stream;
  env: NodeJS.ProcessEnv;
}

export const EXIT = { done: 0, gateFailed: 1, error: 2, notEnoughData: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitCode(gate: { status: "pass" | "fail" | "undecided" } | null, hasData: boolean): ExitCode {
  if (gate?.status === "fail") return EXIT.gateFailed;
  return gate?.status === "undecided" || !hasData ? EXIT.notEnoughData : EXIT.done;
}

export function usesColour(stream: Stream, { NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return stream.isTTY === true && TERM !== "dumb";
}

/** The width of a terminal. A pipe or a file has no limit. */
export function columnsOf({ isTTY, columns }: Stream): number {
  return isTTY ? columns || 80 : Infinity;
}

/** The folder in which the user ran the command. */
export function currentFolder({ env }: Host): string {
  return env.PWD ?? process.cwd();
}
