#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { main } from "../dist/cli.js";

// The many regular expressions that read causes are then compiled once, and not first to bytecode as well.
setFlagsFromString("--no-regexp-tier-up");
// Little of what is read stays alive, so collecting early is cheap, and spares memory.
setFlagsFromString("--heap-growing-percent=40");
// Node 22 would call its SQLite experimental on stderr, among our own warnings.
process.removeAllListeners("warning");

process.exitCode = await main(process.argv.slice(2), process);
