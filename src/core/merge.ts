// Merges the counts of two parts of a log, which different threads have read. Every field must have a rule or the code
// does not compile, so a new field cannot be forgotten.

/** For each field, a function that combines its two values. The function may change the earlier value in place. */
export type MergeRules<Whole> = {
  [Key in keyof Required<Whole>]: (earlier: Whole[Key], later: Whole[Key]) => Whole[Key];
};

export function merge<Whole extends object>(into: Whole, from: Whole, rules: MergeRules<Whole>): Whole {
  for (const key of Object.keys(rules) as (keyof Whole)[]) into[key] = rules[key](into[key], from[key]);
  return into;
}

export const add = (earlier: number, later: number): number => earlier + later;

/** Keeps the earlier part's value, if it has one. */
export const keepFirst = <Value>(earlier: Value, later: Value): Value => earlier ?? later;

export function addByKey<Counts extends Partial<Record<string, number>>>(into: Counts, from: Counts): Counts {
  for (const key in from) into[key] = ((into[key] ?? 0) + (from[key] ?? 0)) as Counts[typeof key];
  return into;
}

export function union<Item>(into: Set<Item>, from: Set<Item>): Set<Item> {
  for (const item of from) into.add(item);
  return into;
}

export function keepEarliest<Item>(limit: number): (earlier: Item[], later: Item[]) => Item[] {
  return (earlier, later) => (earlier.length >= limit ? earlier : [...earlier, ...later].slice(0, limit));
}
