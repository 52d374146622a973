import type { Format } from "../format.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import { mcp } from "./mcp.js";
import { messages } from "./messages.js";
import { native } from "./native.js";
import { otlp } from "./otlp.js";

/** In the order they are tried. `messages` is last because other formats hold messages too. */
export const formats: Format[] = [native, claude, codex, gemini, mcp, otlp, messages];
