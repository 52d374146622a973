/** The two numbers behind a rate. `successes` counts only the first tries that worked. */
export interface Counts {
  firstTries: number;
  successes: number;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export type Interval = [low: number, high: number];
