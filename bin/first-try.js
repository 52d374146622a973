#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { main } from "../dist/cli.js";

// V8 is already running, so a flag here may only tune it. One that changes how it runs what it has compiled, as
// `--no-regexp-tier-up` does, crashes it now and then.

// A regular expression's bytecode runs once before it is compiled again, so polishing it does not pay.
setFlagsFromString("--no-regexp-peephole-optimization");

/** A run that ends sooner would only lose by the flags below. */
const LONG_RUN_MS = 100;
setTimeout(() => {
  // Parsed lines die young, so a young heap that is soon large spares many collections.
  setFlagsFromString("--semi-space-growth-factor=16");
  // A run lasts seconds and every core is busy, so inlining any but the smallest functions costs more than it gains.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");
}, LONG_RUN_MS).unref();

// Node 22 would call its SQLite experimental on stderr, among our own warnings.
process.removeAllListeners("warning");

process.exitCode = await main(process.argv.slice(2), process);
