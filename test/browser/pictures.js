// Takes the manual's two pictures from what the program prints: npm run pictures
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shell } from "../docs/manual.js";
import { launch } from "./chromium.js";

const SESSION = [
  "first-try suggest fixtures/calls.jsonl",
  "first-try compare fixtures/calls.jsonl fixtures/after.jsonl",
];
const REPORT = "first-try fixtures/calls.jsonl --min-rate 60 --confident --format html 2> /dev/null";

/** A class for each colour code that the program uses. */
const TERMINAL = `<style>
  pre { margin: 0; padding: 18px 22px; width: 80ch; font: 14px/1.3 "DejaVu Sans Mono", monospace }
  pre { background: #14171c; color: #dde1e6 }
  .c1 { font-weight: bold } .c2 { opacity: .6 }
  .c31 { color: #f47067 } .c32 { color: #57c770 } .c33 { color: #e3b341 } .c36 { color: #56c8d8 }
</style>`;

function asHtml(screen) {
  const escaped = screen.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\x1b[", "<");
  return escaped.replace(/<(22|39)m/g, "</span>").replace(/<(\d+)m/g, '<span class="c$1">');
}

const cwd = mkdtempSync(join(tmpdir(), "first-try-"));
const type = shell(cwd, { NO_COLOR: "" });
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 300 }, deviceScaleFactor: 1.5 });
  const screen = SESSION.map((command) => `\x1b[36m$\x1b[39m \x1b[1m${command}\x1b[22m\n${type(command).screen}`);
  await page.setContent(`${TERMINAL}<pre>${asHtml(screen.join("\n"))}</pre>`);
  await page.locator("pre").screenshot({ path: "docs/terminal.png" });

  await page.setContent(type(REPORT).screen);
  await page.locator("summary").first().click();
  await page.screenshot({ path: "docs/page.png", fullPage: true });
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
