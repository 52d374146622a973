import type { Call } from "../../core/call.js";
import { labelOf, sessionOf } from "../../core/labels.js";
import type { ShellCommand } from "../../core/shell-command.js";
import { type CommandThatRan, successKeysOfCommand, successKeysOfTool } from "../../diagnose/advice/what-worked.js";
import { copyString } from "../../text/excerpt.js";
import { hashOf } from "../../text/hash.js";

// Remembers in which sessions each program, flag and path of each project has worked.
//
// Parsing every successful command would take a fifth of the run, and advice asks about very few of them. So a
// command is only set aside at first. It is parsed once a question mentions a word that it contains.

const MAX_KEYS = 500_000;
const MAX_SESSIONS_PER_KEY = 10_000;
/** When the commands that are set aside reach this many characters, we parse them all in order to free the memory. */
const MAX_UNPARSED_LENGTH = 20_000_000;
/** What one such command costs in addition to its text, in characters. */
const OVERHEAD = 300;

interface When {
  /** The hash of the session's name. */
  session: number;
  /** This is Infinity if the call has no time. */
  time: number;
}

interface UnparsedCommand extends When {
  call: CommandThatRan;
  /** All the text that a success key of this command can be made from. */
  text: string;
}

export class SuccessCounts {
  private readonly byHash = new Map<number, { sessions: number[]; lastTime: number }>();
  private readonly unparsedByProject = new Map<string, UnparsedCommand[]>();
  private unparsedLength = 0;

  /** If the log names no conversations, each call counts as a session of its own, and `callNumber` tells them apart. */
  add(call: Call, callNumber: number): void {
    const { command, diagnosis, result } = call;
    const hasWorked = result.outcome === "ok" && !diagnosis;
    if (!hasWorked && !(command && diagnosis)) return;
    const project = labelOf(call, "project") ?? "";
    const name = sessionOf(call);
    const when = { session: name === undefined ? callNumber : hashOf(name), time: call.time ?? Infinity };

    // A failed command has been parsed already. PowerShell has aliases, so its keys may hold words that its text lacks.
    if (!command) this.record(successKeysOfTool(call), project, when);
    else if (diagnosis || command.shell === "powershell") this.record(successKeysOfCommand(call), project, when);
    else this.setAside(call, command, project, when);
  }

  /** Returns 0 if the thing has not worked since `since`. */
  sessionsThatWorked(key: string, project: string, since: number): number {
    const lastWord = key.slice(key.indexOf(" ")).match(/\w+/g)?.at(-1) ?? "";
    this.parseCommandsWith(lastWord, project);
    const found = this.byHash.get(hashOf(key, hashOf(project)));
    // If we ran out of room, a key that we do not have may have worked anywhere.
    if (!found) return this.byHash.size < MAX_KEYS ? 0 : Infinity;
    return found.lastTime < since ? 0 : new Set(found.sessions).size;
  }

  private setAside({ result, cwd, directory, labels }: Call, command: ShellCommand, project: string, when: When): void {
    const line = typeof command.line === "string" ? copyString(command.line) : command.line;
    const text = `${line} ${cwd ?? ""} ${directory ?? ""}`;
    const unparsed = this.unparsedByProject.get(project) ?? [];
    this.unparsedByProject.set(project, unparsed);
    unparsed.push({ ...when, text, call: { command: { ...command, line }, result, cwd, directory, labels } });

    this.unparsedLength += text.length + OVERHEAD;
    if (this.unparsedLength < MAX_UNPARSED_LENGTH) return;
    for (const name of this.unparsedByProject.keys()) this.parseCommandsWith("", name);
    this.unparsedLength = 0;
  }

  private parseCommandsWith(word: string, project: string): void {
    const remaining: UnparsedCommand[] = [];
    for (const unparsed of this.unparsedByProject.get(project) ?? []) {
      if (unparsed.text.includes(word)) this.record(successKeysOfCommand(unparsed.call), project, unparsed);
      else remaining.push(unparsed);
    }
    this.unparsedByProject.set(project, remaining);
  }

  /** Keys are kept as hashes. If two share a hash, the worst that can happen is that some advice is held back. */
  private record(keys: string[], project: string, { session, time }: When): void {
    const projectHash = hashOf(project);
    for (const key of keys) {
      const hash = hashOf(key, projectHash);
      const found = this.byHash.get(hash);
      if (found) {
        if (found.sessions.at(-1) !== session && found.sessions.length < MAX_SESSIONS_PER_KEY)
          found.sessions.push(session);
        found.lastTime = Math.max(found.lastTime, time);
      } else if (this.byHash.size < MAX_KEYS) {
        this.byHash.set(hash, { sessions: [session], lastTime: time });
      }
    }
  }
}
