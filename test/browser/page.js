// The HTML report in a real browser: npm run test:browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.js";

const TOOL = `"><img src=//localhost:9/x onerror=alert(1)></title></svg><script>alert(2)</script>`;
const MESSAGE = `</code></details><link rel=stylesheet href=//localhost:9/y><iframe srcdoc='&lt;b&gt;'> broke`;
const MODEL = "<style>@import '//localhost:9/z'</style>";

const root = mkdtempSync(join(tmpdir(), "first-try-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

function hostileLog(name, failing) {
  const calls = Array.from({ length: 40 }, (_, index) => ({
    tool: TOOL,
    retry: 0,
    ts: `2026-11-1${index % 4}T12:00:00Z`,
    model: MODEL,
    ...(index < failing ? { ok: false, err: MESSAGE, args: { [TOOL]: MESSAGE } } : { ok: true }),
  }));
  writeFileSync(join(root, name), calls.map((call) => JSON.stringify(call)).join("\n"));
  return join(root, name);
}
const [broken, mended] = [hostileLog("broken.jsonl", 30), hostileLog("mended.jsonl", 0)];

const schema = join(root, "tools.json");
writeFileSync(schema, JSON.stringify([{ name: TOOL, input_schema: { properties: { [TOOL]: { enum: [MODEL] } } } }]));

/** Opens the page with its security policy off, so that the escaping is tested on its own. */
async function open(args, setting = {}) {
  const { stdout } = spawnSync(process.execPath, ["bin/first-try.js", ...args, "--format", "html"]);
  const url = pathToFileURL(join(root, "page.html"));
  writeFileSync(url, stdout);
  const page = await browser.newPage({ bypassCSP: true, ...setting });
  const requests = [];
  await page.route("**/*", (route) => {
    if (route.request().url() === url.href) return route.continue();
    requests.push(route.request().url());
    return route.abort();
  });
  await page.goto(url.href);
  return { page, requests };
}

for (const [name, args, texts] of [
  ["the table", [broken, "--min-rate", "80"], [TOOL, MESSAGE]],
  ["trends", [broken, "--by", "day"], [TOOL, MESSAGE]],
  ["models", [broken, "--by", "model"], [TOOL, MODEL]],
  ["explain", ["explain", TOOL, broken], [TOOL, MESSAGE]],
  ["compare", ["compare", broken, mended], [TOOL]],
  ["suggest", ["suggest", broken], []],
  ["mistakes", ["mistakes", broken], [TOOL]],
  ["replay", ["replay", broken, "--schema", schema], [TOOL, MESSAGE.slice(0, 30)]],
]) {
  test(`${name}: hostile text shows as text, nothing is requested, and it fits a phone`, async () => {
    const { page, requests } = await open(args, { viewport: { width: 360, height: 700 } });
    for (const summary of await page.locator("summary").all()) await summary.click();
    const shown = await page.locator("body").innerText();
    for (const text of texts) assert.ok(shown.includes(text), `${text} is not on the page`);
    assert.equal(await page.locator("script, img, link, iframe, body style, [onerror], [href], [src]").count(), 0);
    assert.deepEqual(requests, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
}

test("a rate, its interval and the threshold are drawn where they lie on the scale", async () => {
  const { page } = await open(["fixtures/calls.jsonl", "--tool", "edit_file", "--min-rate", "80"]);
  const drawn = await page.locator("svg.mark").evaluate((svg) => {
    const box = (selector) => svg.querySelector(selector).getBBox();
    const [dot, band] = [box(".rate"), box(".interval")];
    const places = [dot.x + dot.width / 2, band.x, band.x + band.width, box(".threshold").x];
    return places.map((x) => Math.round((100 * x) / box(".axis").width));
  });
  assert.deepEqual(drawn, [32, 19, 47, 80]);
});

test("causes fold out", async () => {
  const { page } = await open(["fixtures/calls.jsonl", "--tool", "edit_file"]);
  const cause = page.getByRole("heading", { name: /21× path/, includeHidden: true });
  assert.equal(await cause.isVisible(), false);
  await page.locator("summary").click();
  assert.equal(await cause.isVisible(), true);
});

test("the page follows a light or a dark setting", async () => {
  const brightness = async (colorScheme) => {
    const { page } = await open(["fixtures/calls.jsonl"], { colorScheme });
    return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  };
  assert.ok((await brightness("light")) > 200 && (await brightness("dark")) < 50);
});
