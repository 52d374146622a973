// The manual is whole: no link is dead, and no page or option is left out.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support.js";
import { PAGES, text } from "./manual.js";

const anchors = (page) =>
  [...text(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const dead = [...text(page).matchAll(/\]\((?!https:)([\w./-]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test("the README links to every page", () => {
  for (const page of PAGES.slice(1)) expect(text("README.md")).toContain(`](${page})`);
});

test("the manual's options are the commands' options", async () => {
  const flags = (words) => new Set(words.match(/(?<![\w-])--(?!help|version)[a-z][a-z-]*/g));
  const helps = await Promise.all(
    [["--verbose"], ["explain"], ["suggest"], ["mistakes"], ["replay"], ["compare"], ["export"]].map((name) =>
      cli([...name, "--help"]),
    ),
  );
  const [section] = text("docs/commands.md").match(/^## Options\n.*?^## /ms);
  expect(flags(section)).toEqual(flags(helps.map(({ out }) => out).join("")));
});
