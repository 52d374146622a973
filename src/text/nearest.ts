import { distance } from "fastest-levenshtein";
import { alphabetical } from "./words.js";

const SUGGESTED = 3;
const MAX_COMPARED = 200;

/** The names most like what was typed. One that holds it comes first: MCP tools carry a long prefix. */
export function nearest(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase();
  const far = (name: string): number =>
    name.includes(wanted) ? -1 / name.length : distance(wanted, name.slice(0, MAX_COMPARED));
  return [...names]
    .map((name) => ({ name, far: far(name.toLowerCase()) }))
    .sort((a, b) => a.far - b.far || alphabetical(a.name, b.name))
    .slice(0, SUGGESTED)
    .map(({ name }) => name);
}
