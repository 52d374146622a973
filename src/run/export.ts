// Logs -> native records that give the same rows when read back.
import type { Report } from "../analyze/report.js";
import { add, emptyTally } from "../analyze/tally.js";
import { toReport } from "../analyze/to-report.js";
import type { Call, Role } from "../call.js";
import type { Options } from "../options.js";
import { isoTime } from "../time.js";
import { type Input, scan } from "./scan.js";

export interface Outlet {
  write(record: object): void;
  /** Resolves when more may be written. */
  ready(): Promise<void>;
}

/** A native line has no word for the other exclusions. The report that is returned counts them. */
const WRITTEN: Role[] = ["first", "retry", "noRetry"];

export async function exportCalls(input: Input, options: Options, outlet: Outlet): Promise<Report> {
  const tally = emptyTally();
  const ledger = await scan(input, {
    options,
    keepArgs: () => true,
    afterBlock: () => outlet.ready(),
    consume(call, role) {
      add(tally, call, role, options);
      if (WRITTEN.includes(role)) outlet.write(toNative(call, role));
    },
  });
  return toReport(tally, ledger, options);
}

function toNative({ tool, outcome, message, args, conversation, turn, time, model, retry }: Call, role: Role): object {
  return {
    tool,
    ok: outcome === "ok",
    retry: role === "noRetry" ? undefined : role === "first" ? 0 : retry || 1,
    args_ok: outcome !== "args",
    useful: outcome === "useful" || undefined,
    err: message || undefined,
    conversation,
    turn: /^(0|[1-9]\d{0,14})$/.test(`${turn}`) ? Number(turn) : turn,
    ts: time === undefined ? undefined : isoTime(time),
    model,
    args,
  };
}
