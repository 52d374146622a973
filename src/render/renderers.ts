// The output formats. Each is loaded when it is used, since start-up is most of a small run.

import type { OutputFormat } from "../core/options/table.js";
import { painter } from "./colour.js";
import { toJson } from "./escape.js";
import type { Page } from "./page.js";

/** One result, in the three forms that the renderers draw from. */
export interface Views {
  json: unknown;
  csv(): Promise<string>;
  page: Page;
}

export interface Screen {
  /** The width of the terminal, or undefined for a pipe. */
  columns: number | undefined;
  colour: boolean;
}

export const RENDERERS: Record<OutputFormat, (views: Views, screen: Screen) => Promise<string>> = {
  json: async ({ json }) => toJson(json, 2),
  csv: ({ csv }) => csv(),
  markdown: async ({ page }) => (await import("./markdown.js")).markdown(page),
  html: async ({ page }) => (await import("./html.js")).html(page),
  table: async ({ page }, { columns, colour }) =>
    columns === undefined
      ? (await import("./plain.js")).plainText(page, painter(colour))
      : (await import("./terminal.js")).terminal(page, columns, painter(colour)),
};
