// Follows failures through the next calls of their conversation, to the attempt that worked.

import type { Fix, Recovery } from "../diagnose/fixes/fix.js";
import { fixesIn, hasWorked, isAnotherAttempt } from "../diagnose/fixes/follow-up.js";
import type { Topic } from "../diagnose/topic.js";
import type { Call } from "../model/call.js";
import { conversationKey } from "../model/call.js";
import { own } from "../text/excerpt.js";

/** The next command is another attempt only half the time, and one much later is more likely new work. */
const CALLS_OF_ITS_TOOL = 3;
const CALLS_OF_ANY_TOOL = 10;
/** A log does not say when a conversation has ended. Past this many with an open trail, the older half are taken to have. */
const MAX_CONVERSATIONS = 10_000;

export interface Follow {
  /** Another attempt failed. The trail goes on. */
  failedAgain?(call: Call): void;
  worked(call: Call, fixes: Fix[]): void;
}

interface Trail extends Omit<Recovery, "worked"> {
  follow: Follow;
  seen: number;
  seenOfTool: number;
}

export class Trails {
  private open = new Map<string, Trail[]>();

  start(failed: Call, topic: Topic, follow: Follow): void {
    if (this.open.size >= MAX_CONVERSATIONS) this.open = new Map([...this.open].slice(MAX_CONVERSATIONS / 2));
    const key = conversationKey(failed);
    const trails = this.open.get(key)?.slice(-CALLS_OF_ANY_TOOL) ?? [];
    this.open.set(own(key), [...trails, { failed, topic, between: [], follow, seen: 0, seenOfTool: 0 }]);
  }

  /** Call it for each call that has an outcome, before `start`. */
  advance(call: Call, isRetry: boolean): void {
    const key = conversationKey(call);
    const left = this.open.get(key)?.filter((trail) => goesOn(trail, call, isRetry));
    if (left?.length) this.open.set(key, left);
    else if (left) this.open.delete(key);
  }
}

function goesOn(trail: Trail, call: Call, isRetry: boolean): boolean {
  const { failed, topic, between, follow } = trail;
  // A parallel call had not seen the failure.
  if (call.batch !== undefined && call.batch === failed.batch && call.file === failed.file) return true;
  const isAttempt = isAnotherAttempt(failed, topic, call, isRetry);
  if (isAttempt && hasWorked(call, failed)) {
    follow.worked(call, fixesIn({ failed, topic, worked: call, between }));
    return false;
  }
  // The model has given up on the rejected call, and the next retry will answer another.
  if (!isAttempt && call.tool === failed.tool && failed.result.outcome === "args" && failed.command === undefined)
    return false;
  if (isAttempt) follow.failedAgain?.(call);
  else if (call.result.outcome === "ok") between.push(call);
  const isSameTool = failed.command === undefined ? call.tool === failed.tool : call.command !== undefined;
  trail.seenOfTool += Number(isSameTool);
  return ++trail.seen < CALLS_OF_ANY_TOOL && trail.seenOfTool < CALLS_OF_ITS_TOOL;
}
