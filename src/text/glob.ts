import picomatch from "picomatch";

/**
 * Returns a function that tests a name against globs. A name is not a path, so `*` also matches `/`. A name always
 * matches itself.
 */
export function globMatcher(typed: string[]): (name: string) => boolean {
  // The names that we read are in Unicode's NFC form, in which é is one character.
  const globs = typed.map((glob) => glob.normalize());
  const matches = picomatch(globs, { bash: true, dot: true, windows: false });
  return (name) => globs.includes(name) || matches(name);
}
