// Preloaded by manual.js. Stdout that is neither piped nor redirected goes where stderr goes: it passes for a terminal.
import { fstatSync } from "node:fs";

if (fstatSync(1).ino === fstatSync(2).ino) Object.assign(process.stdout, { isTTY: true, columns: 80 });
