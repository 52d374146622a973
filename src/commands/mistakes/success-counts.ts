// In how many sessions each program, flag and path of each project has worked.
import type { Call } from "../../core/call.js";
import { sessionOf } from "../../core/labels.js";
import { hashOfUse } from "../../diagnose/advice/what-worked.js";
import { hashOf } from "../../text/hash.js";

const MAX_USES = 500_000;

interface Use {
  /** Sessions that alternate in the log are counted more than once. That, like two uses with one hash, costs only advice. */
  sessions: number;
  lastSession: number;
  /** Infinity if a call had no time. */
  lastTime: number;
}

export class SuccessCounts {
  private readonly byHash = new Map<number, Use>();

  /** `number` tells apart the calls of a log that names no conversation. */
  add(call: Call, number: number): void {
    if (!call.uses?.length) return;
    const name = sessionOf(call);
    const [session, time] = [name === undefined ? number : hashOf(name), call.time ?? Infinity];
    for (const hash of call.uses) {
      const use = this.byHash.get(hash);
      if (use) {
        if (use.lastSession !== session) use.sessions++;
        use.lastSession = session;
        use.lastTime = Math.max(use.lastTime, time);
      } else if (this.byHash.size < MAX_USES)
        this.byHash.set(hash, { sessions: 1, lastSession: session, lastTime: time });
    }
  }

  /** 0 if it last worked before `since`. Past the limit, a use that was not kept may have worked anywhere. */
  sessionsThatWorked(name: string, project: string, since: number): number {
    const use = this.byHash.get(hashOfUse(name, project));
    if (!use) return this.byHash.size < MAX_USES ? 0 : Infinity;
    return use.lastTime < since ? 0 : use.sessions;
  }
}
