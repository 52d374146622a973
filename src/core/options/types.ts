import type { RetryRule } from "../retries.js";

// The options as the library takes them, and as a report records them.

export const SORTS = ["calls", "rate", "failures", "name"] as const;
export type Sort = (typeof SORTS)[number];

type OneOrMany<Item> = Item | readonly Item[] | undefined;

/** The command's flags in camelCase. */
export interface AnalyzeOptions extends GateOptions {
  retries?: RetryRule | undefined;
  lenient?: boolean | undefined;
  minSamples?: number | undefined;
  tool?: OneOrMany<string>;
  since?: string | Date | undefined;
  until?: string | Date | undefined;
  where?: OneOrMany<string>;
  by?: string | undefined;
  local?: boolean | undefined;
  cache?: boolean | undefined;
  from?: string | undefined;
  map?: OneOrMany<string>;
  errorPattern?: OneOrMany<string | RegExp>;
  okPattern?: OneOrMany<string | RegExp>;
  toolFrom?: string | undefined;
  programs?: boolean | undefined;
  strict?: boolean | undefined;
  sort?: Sort | undefined;
  top?: number | undefined;
  examples?: number | undefined;
}

export interface GateOptions {
  minRate?: OneOrMany<string | number>;
  confident?: boolean | undefined;
}

/** The options that decided a report's counts. The optional ones are present only if they were given. */
export interface CountingOptions {
  retries: RetryRule;
  lenient: boolean;
  minSamples: number;
  tool?: string[] | undefined;
  since?: string | undefined;
  until?: string | undefined;
  where?: string[] | undefined;
  by?: string | undefined;
  from?: string | undefined;
  map?: string[] | undefined;
  errorPattern?: string[] | undefined;
  okPattern?: string[] | undefined;
  toolFrom?: string | undefined;
  programs?: boolean | undefined;
}
