// What a program's file is given to start it with: a temporary home, a project, and an otherwise empty environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FILES, PROMPTS } from "./scenes.js";

const KEY = "dummy-key";
const MAX_MS = 240_000;

/** `root` is an empty folder, `installed` holds the program, and `desk` is the command of the MCP server. */
export function stageIn(root, { node, installed, desk, url }) {
  const [home, project, logs] = ["home", "shop", "logs"].map((name) => join(root, name));
  const write = (path, content) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  };
  for (const folder of [home, logs]) mkdirSync(folder);
  for (const [name, content] of Object.entries(FILES)) write(join(project, name), content);

  /** Runs a command in the project to its end, and returns the file that holds its stdout. With a name, that is a log. */
  async function start([command, ...args], env = {}, log = undefined) {
    const output = log ? join(logs, log) : join(root, "stdout.txt");
    const PATH = [join(installed, "node_modules", ".bin"), dirname(node), "/usr/bin", "/bin"].join(":");
    const child = spawn(command, args, {
      cwd: project,
      env: { PATH, HOME: home, DO_NOT_TRACK: "1", ...env },
      stdio: ["ignore", openSync(output, "a"), openSync(join(root, "stderr.txt"), "a")],
      timeout: MAX_MS,
    });
    const [code, signal] = await once(child, "exit");
    if (code !== 0) throw new Error(`${command} ended with ${code ?? signal}: see stderr.txt`);
    return output;
  }

  return {
    url,
    key: KEY,
    home,
    project,
    desk,
    start,
    /** Writes a file under the home folder. */
    configure: (path, content) => write(join(home, path), content),
    /** Runs one of `apps/`, which saves its own logs. */
    async app(name, env) {
      await start(
        [
          node,
          join(installed, "apps", name),
          JSON.stringify({ url, key: KEY, prompt: PROMPTS.main, desk, logs, checkout: process.cwd() }),
        ],
        env,
      );
      // A client may connect twice, the first time only to ask what the server is.
      const recorded = join(root, "recorded");
      for (const file of existsSync(recorded) ? readdirSync(recorded).sort() : [])
        appendFileSync(join(logs, "traffic.jsonl"), readFileSync(join(recorded, file)));
    },
  };
}
