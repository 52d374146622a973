import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The browser whose path is in CHROMIUM, or else `chromium` on PATH. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
