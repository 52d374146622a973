import picomatch from "picomatch";

/** Tests a name against globs. A name is not a path, so `*` also matches `/`, and a name matches itself. */
export function globMatcher(globs: string[]): (name: string) => boolean {
  const matches = picomatch(globs, { bash: true, dot: true, windows: false });
  return (name) => globs.includes(name) || matches(name);
}
