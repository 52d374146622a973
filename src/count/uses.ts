// When each path, program and name was last used with success in each project. Advice must not call a thing missing
// that has since been installed or created.

import { relative } from "../diagnose/paths.js";
import type { Call } from "../model/call.js";
import { argsOf } from "../model/call.js";
import { labelOf } from "../model/labels.js";
import { hashOf } from "../text/hash.js";

const MAX_VALUE = 300;
const MAX_USES = 500_000;
const PROGRAMS = /(?:^|[;&|(\n])\s*(?:(?:\w+=\S*|env|sudo|time|npx|bunx)\s+)*([^\s;&|()]+)/g;
const PATHS = /[^\s;&|()<>'"=]*[./][^\s;&|()<>'"=]*/g;
/** Such a command may succeed without what it names. */
const HEDGED = /\|\||2>\s*\/dev\/null/;

export class Uses {
  /** By a hash of the project and the thing. A false match costs only a sentence of advice. */
  private readonly last = new Map<number, number>();
  private isFull = false;

  add(call: Call, when: number): void {
    const project = hashOf(labelOf(call, "project") ?? "");
    for (const thing of usedBy(call)) {
      const key = hashOf(thing, project);
      this.isFull ||= this.last.size >= MAX_USES;
      if (!this.isFull) this.last.set(key, Math.max(when, this.last.get(key) ?? when));
    }
  }

  /** Past the limit nothing is known, and anything may have been. */
  usedAfter(thing: string, project: string, when: number): boolean {
    return this.isFull || (this.last.get(hashOf(thing, hashOf(project))) ?? -Infinity) > when;
  }
}

function usedBy(call: Call): string[] {
  if (call.command === undefined) {
    const values = Object.values(Object(argsOf(call))).filter(
      (value) => typeof value === "string" && value.length < MAX_VALUE,
    );
    return [call.tool, ...values.map((value) => relative(String(value), call))];
  }
  if (HEDGED.test(call.command)) return [];
  const command = relative(call.command, call);
  const programs = Array.from(command.matchAll(PROGRAMS), ([, program = ""]) => program);
  return [...programs, ...(command.match(PATHS) ?? []).map((path) => path.replace(/^\.\/(?=.)/, ""))];
}
