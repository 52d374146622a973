// Each file of programs/ says how to start one program, and what its tools are called.
import { readdirSync } from "node:fs";

const files = readdirSync(new URL("programs", import.meta.url)).sort();
const load = async (name) => [name, (await import(`./programs/${name}.js`)).default];

export const PROGRAMS = Object.fromEntries(await Promise.all(files.map((file) => load(file.slice(0, -".js".length)))));
