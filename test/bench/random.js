// Seeded choices, so that every benchmark reads the same logs.
let state = 1;

export function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
export const below = (n) => Math.floor(random() * n);
export const pick = (items) => items[below(items.length)];
export const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join("");

export const WORDS =
  "auth user api core util db cache index router model view parser config server client worker".split(" ");
export const path = () => `/srv/app/src/${pick(WORDS)}/${pick(WORDS)}_${below(500)}.${pick(["ts", "py", "go"])}`;

let clock = Date.UTC(2026, 10, 1);
export function now() {
  clock += below(4000);
  return new Date(clock).toISOString();
}
