export type NonEmpty<Item> = [Item, ...Item[]];

export interface Group<Item> {
  key: string;
  items: NonEmpty<Item>;
}

/** Groups the items by their key, with the largest group first. An item may have several keys, or none. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string | string[] | undefined): Group<Item>[] {
  const groups = new Map<string, Group<Item>>();
  for (const item of items) {
    const keys = keyOf(item) ?? [];
    for (const key of typeof keys === "string" ? [keys] : keys) {
      const group = groups.get(key);
      if (!group) groups.set(key, { key, items: [item] });
      else if (typeof keys === "string" || group.items.at(-1) !== item) group.items.push(item);
    }
  }
  return [...groups.values()].sort((a, b) => b.items.length - a.items.length);
}
