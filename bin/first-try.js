#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// The many regular expressions that read causes are then compiled once, and not first to bytecode as well.
setFlagsFromString("--no-regexp-tier-up");
// Parsed lines die young, so a young heap that is soon large spares many collections.
setFlagsFromString("--semi-space-growth-factor=16");
// A run lasts seconds and every core is busy, so the optimiser's deep inlining costs more than it gains.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
// Node 22 would call its SQLite experimental on stderr, among our own warnings.
process.removeAllListeners("warning");

// Loading the program gains from the flags too, so it comes after them.
const { main } = await import("../dist/cli.js");
process.exitCode = await main(process.argv.slice(2), process);
