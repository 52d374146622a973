// first-try record [--to FOLDER] -- COMMAND...
//
// This command sits in the middle of a live connection. So it uses the process's own streams and signals, and it never
// changes what passes through.
import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { constants, homedir } from "node:os";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import crossSpawn from "cross-spawn";
import { UserError } from "../../core/user-error.js";
import type { Output } from "../shared/output.js";
import { TrafficLog } from "./traffic-log.js";

type Server = ChildProcessByStdio<Writable, Readable, null>;

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;
/**
 * We cannot wait for the server's stdout to close, because a process that the server started may keep it open. After
 * the server exits, we wait only this long for more output.
 */
const LAST_OUTPUT_MS = 200;

/** Returns the server's exit code. If a signal ended the server, the same signal ends this process. */
export async function record([command = "", ...args]: string[], folder: string, output: Output): Promise<number> {
  let isStopped = false;
  const passOn = (signal: NodeJS.Signals): void => {
    isStopped = true;
    server.kill(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  const server = await start(command, args);
  // A client's settings are not a shell, so nothing has expanded `~`.
  const log = new TrafficLog(folder.replace(/^~(?=$|[\\/])/, homedir), (reason) => {
    output.warn([`cannot write the log in ${folder} (${reason}). The server goes on unrecorded.`]).catch(() => {});
  });

  relay(process.stdin, server.stdin, (bytes) => log.add("client", bytes));
  relay(server.stdout, process.stdout, (bytes) => log.add("server", bytes));
  const [code, signal] = (await once(server, "exit")) as [number | null, NodeJS.Signals | null];
  const hasCrashed = !isStopped && !process.stdin.readableEnded;
  await waitForLastOutput(server.stdout);
  log.flush();
  if (hasCrashed) log.failUnanswered(`The server ended (${signal ?? `exit code ${code}`}) before it answered.`);

  process.stdin.destroy();
  server.stdout.destroy();
  for (const one of PASSED_ON) process.off(one, passOn);
  if (!signal) return code ?? 0;
  await new Promise((flushed) => process.stdout.write("", flushed));
  process.kill(process.pid, signal);
  // We get here only for the few signals that Node ignores, such as SIGPIPE.
  return 128 + constants.signals[signal];
}

/** MCP clients start a server with cross-spawn too. Unlike Node's own `spawn`, it finds `npx.cmd` on Windows. */
async function start(command: string, args: string[]): Promise<Server> {
  try {
    const server = crossSpawn(command, args, { stdio: ["pipe", "pipe", "inherit"] }) as Server;
    await once(server, "spawn");
    return server;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === "ENOENT" || code === "ENOTDIR" ? "there is no such program" : message;
    throw new UserError(`cannot start ${command}: ${reason}.`);
  }
}

function relay(from: Readable, to: Writable, onBytes: (bytes: Buffer) => void): void {
  from.pipe(to);
  from.on("data", onBytes);
  from.on("error", () => to.end());
  // If the client has stopped reading, we close the server's pipe, so that it finds out just as it would without us.
  to.on("error", () => from === process.stdin || from.destroy());
}

/** Resolves when the stream has ended, or when it has been quiet for a moment while we were ready to read it. */
async function waitForLastOutput(stream: Readable): Promise<void> {
  let isQuiet = false;
  stream.on("data", () => {
    isQuiet = false;
  });
  const ended = finished(stream).catch(() => {});
  while (!stream.readableEnded && !stream.destroyed && (!isQuiet || process.stdout.writableNeedDrain)) {
    isQuiet = !process.stdout.writableNeedDrain;
    await Promise.race([ended, setTimeout(LAST_OUTPUT_MS, undefined, { ref: false })]);
  }
}
