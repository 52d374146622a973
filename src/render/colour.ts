import picocolors from "picocolors";
import type { Tone } from "./page.js";

export type Paint = (text: string, style: Tone | "bold" | undefined) => string;

/** The caller decides whether to use colour. Left to itself, picocolors would colour a pipe whenever CI is set. */
export function painter(enabled: boolean): Paint {
  const { green, yellow, red, dim, bold } = picocolors.createColors(enabled);
  const styles = { good: green, warn: yellow, bad: red, dim, bold };
  return (text, style) => (style && text ? styles[style](text) : text);
}
