// Fixes that change a call's arguments.

import { asText, typeOf } from "../../text/json.js";
import { relative } from "../paths.js";
import type { KeyChange } from "./changes.js";
import { WHOLE } from "./changes.js";
import type { Fix, Recovery } from "./fix.js";
import { isRisky, names, whenItFails } from "./fix.js";

const MAX_VALUE = 60;

function shown(value: unknown): string | undefined {
  const text = JSON.stringify(value);
  return text.length <= MAX_VALUE ? text : undefined;
}

/** A change counts if it is the whole difference between the calls, or touches what the error names. */
export function argumentFixes(recovery: Recovery, changes: KeyChange[]): Fix[] {
  const { topic } = recovery;
  const fields = topic.issues?.flatMap(({ field }) => field ?? []) ?? [];
  // A validator's message may echo every argument, so there only the fields at fault count.
  const isNamed = ({ key, was }: KeyChange): boolean =>
    fields.length > 0
      ? fields.some((field) => field === key || field.endsWith(`.${key}`) || key.endsWith(`.${field}`))
      : names(topic.text.slice(0, 300), key) || (was !== undefined && was === topic.subject);
  const renames = changes.flatMap((old) => {
    const renamed = changes.find(
      ({ change, now }) => old.change === "removed" && change === "added" && asText(now) === asText(old.was),
    );
    return renamed ? [[old, renamed] as const] : [];
  });
  const others = changes.filter((change) => !renames.some((pair) => pair.includes(change)));
  const isWhole = renames.length + others.length === 1;
  return [
    ...renames.filter((pair) => isWhole || pair.some(isNamed)).map(([old, renamed]) => rename(old.key, renamed.key)),
    ...others
      .filter((change) => isWhole || isNamed(change))
      .flatMap((change) => fixesOf(change, recovery, isNamed(change))),
  ];
}

function rename(old: string, key: string): Fix {
  const text = `${old} renamed ${key}`;
  return { text, bare: text, advice: (tools) => `Call ${tools} with ${key}, not ${old}.` };
}

/** The most exact first. The one that recurs most is the one that is stated. */
function fixesOf({ key, change, was, now }: KeyChange, { failed, topic }: Recovery, isNamed: boolean): Fix[] {
  const isRejected = failed.result.outcome === "args";
  // Sending nothing in place of something is giving up.
  if (key === WHOLE || (now === "" && !isRejected)) return [];
  const bare = `${change} ${key}`;
  const isSafe = !isRisky(
    change === "removed" ? "" : `${key} ${asText(now).slice(0, MAX_VALUE)}`,
    change === "added" ? "" : key,
  );
  // Only a validator shows that a change is always needed.
  const fix = (text: string, always: Fix["advice"], action: string): Fix => ({
    text,
    bare,
    advice: isSafe ? (isRejected ? always : whenItFails(topic, action)) : undefined,
  });
  if (change === "removed") return [fix(bare, (tools) => `Call ${tools} without ${key}.`, `leave out ${key}`)];
  const [before, after] = [was, now].map((value) =>
    value === undefined ? undefined : shown(typeof value === "string" ? relative(value, failed) : value),
  );
  if (change === "added") {
    const always: Fix["advice"] = (tools) => `Always give ${key} to ${tools}.`;
    return [
      ...(after ? [fix(`added ${key}: ${after}`, always, `set ${key} to ${after}`)] : []),
      fix(bare, always, `set its ${key} argument`),
    ];
  }
  const [from, to] = [withArticle(typeOf(was)), withArticle(typeOf(now))];
  const byValue = fix(
    `${key}: ${before} → ${after}`,
    (tools) => `Call ${tools} with ${key}: ${after}, not ${before}.`,
    `use ${key}: ${after}, not ${before}`,
  );
  const byType = fix(
    `${key}: ${typeOf(was)} → ${typeOf(now)}`,
    (tools) => `Give ${key} to ${tools} as ${to}, not ${from}.`,
    `give ${key} as ${to}`,
  );
  return [
    ...(before && after ? [byValue] : []),
    ...(from === to ? [] : [byType]),
    ...(isNamed && isRejected ? [{ text: bare, bare }] : []),
  ];
}

function withArticle(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}
