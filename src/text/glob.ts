import picomatch from "picomatch";

/** Tests a tool's name against globs. A name is not a path, so `*` also matches `/`, and a name matches itself. */
export function toolMatcher(globs: string[]): (tool: string) => boolean {
  const matches = picomatch(globs, { bash: true, dot: true, windows: false });
  return (tool) => globs.includes(tool) || matches(tool);
}
