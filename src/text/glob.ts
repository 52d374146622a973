import picomatch from "picomatch";

/**
 * Returns a function that tests a name against globs. A name is not a path, so `*` also matches `/`. A name always
 * matches itself.
 */
export function globMatcher(globs: string[]): (name: string) => boolean {
  const matches = picomatch(globs, { bash: true, dot: true, windows: false });
  return (name) => globs.includes(name) || matches(name);
}
