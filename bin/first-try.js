#!/usr/bin/env node
import { main } from "../dist/cli.js";

// Node 22 would otherwise warn on stderr that its SQLite is experimental, in among our own warnings.
process.removeAllListeners("warning");

process.exitCode = await main(process.argv.slice(2), process);
