import { type FlatArguments, lacksArgument, parentPath } from "../../core/argument-paths.js";
import { copyString } from "../../text/excerpt.js";

// Counts how the arguments of one tool's successful calls were sent. Every suggestion is tested against these
// counts, so that we never blame something that works.

const MAX_PATHS = 1000;
/** An object with more different keys than this is a map, and its keys are data, such as ids. */
const MAX_KEYS_PER_OBJECT = 100;
const MAX_DETAILS = 30;

/** The number of paths that all the tools of a run may still add. */
export interface PathBudget {
  left: number;
}

/** Tells how a value was sent. For example, the reader named `type` gives the detail `array` for `["a"]`. */
export interface ValueReader {
  name: string;
  detailOf?(value: unknown, path: string): string | undefined;
}

/** Each number counts calls. */
interface PathCounts {
  sent: number;
  /** Every object in the call that could have had this key had it. */
  everywhere: number;
  /** The count of each detail, by the name of its reader. */
  details: Map<string, Map<string, number>>;
}

/** A method returns undefined if a limit was reached, so that the true count is unknown. */
export class WorkedCounts {
  /** The successful calls whose arguments are in the log, and those whose arguments are not. */
  calls = 0;
  unlogged = 0;
  private readonly byPath = new Map<string, PathCounts>();
  private readonly objects = new Map<string, { calls: number; keys: number; isFull: boolean }>();

  constructor(
    private readonly readers: ValueReader[],
    private readonly budget: PathBudget,
  ) {}

  add(args: FlatArguments | undefined): void {
    if (!args) {
      this.unlogged++;
      return;
    }
    this.calls++;
    this.countObject("");
    for (const [path, values] of args.values) {
      const counts = this.byPath.get(path) ?? this.addPath(path);
      if (!counts) continue;
      counts.sent++;
      if (!lacksArgument(args, path)) counts.everywhere++;
      if (args.objects.has(path)) this.countObject(path);
      for (const reader of this.readers) countDetails(counts, reader, path, values);
    }
  }

  hasEverWorked(): boolean {
    return this.calls + this.unlogged > 0;
  }

  paths(): Iterable<string> {
    return this.byPath.keys();
  }

  timesSent(path: string): number | undefined {
    return this.byPath.get(path)?.sent ?? (this.mayHaveMissed(path) ? undefined : 0);
  }

  /** The calls that had an object which could have held this argument. */
  timesPossible(path: string): number {
    return this.objects.get(parentPath(path))?.calls ?? 0;
  }

  timesLeftOut(path: string): number | undefined {
    if (this.timesSent(path) === undefined) return undefined;
    return this.timesPossible(path) - (this.byPath.get(path)?.everywhere ?? 0);
  }

  timesWith(reader: string, path: string, detail: string): number | undefined {
    if (this.timesSent(path) === undefined) return undefined;
    const counts = this.byPath.get(path)?.details.get(reader);
    return counts?.get(detail) ?? (counts?.size === MAX_DETAILS ? undefined : 0);
  }

  /** The details that worked at this path, with the commonest first. */
  detailsAt(reader: string, path: string): string[] {
    const counts = [...(this.byPath.get(path)?.details.get(reader) ?? [])];
    return counts.sort(([, a], [, b]) => b - a).map(([detail]) => detail);
  }

  private mayHaveMissed(path: string): boolean {
    if (path === "") return false;
    const parent = parentPath(path);
    return this.objects.get(parent)?.isFull ?? this.mayHaveMissed(parent);
  }

  private countObject(path: string): void {
    const known = this.objects.get(path);
    if (known) known.calls++;
    else this.objects.set(copyString(path), { calls: 1, keys: 0, isFull: false });
  }

  private addPath(path: string): PathCounts | undefined {
    const parent = this.objects.get(parentPath(path));
    if (!parent) return undefined;
    parent.isFull ||= parent.keys >= MAX_KEYS_PER_OBJECT || this.byPath.size >= MAX_PATHS || this.budget.left === 0;
    if (parent.isFull) return undefined;
    parent.keys++;
    this.budget.left--;
    const counts = { sent: 0, everywhere: 0, details: new Map() };
    this.byPath.set(copyString(path), counts);
    return counts;
  }
}

function countDetails({ details }: PathCounts, reader: ValueReader, path: string, values: unknown[]): void {
  for (const detail of detailsOf(reader, path, values)) {
    const counts = details.get(reader.name) ?? new Map<string, number>();
    details.set(reader.name, counts);
    const known = counts.get(detail);
    if (known !== undefined) counts.set(detail, known + 1);
    else if (counts.size < MAX_DETAILS) counts.set(copyString(detail), 1);
  }
}

/** Lists each detail of the values once. */
export function detailsOf({ detailOf }: ValueReader, path: string, values: unknown[]): string[] {
  const details: string[] = [];
  for (const value of values) {
    const detail = detailOf?.(value, path);
    if (detail !== undefined && !details.includes(detail)) details.push(detail);
  }
  return details;
}
