// In Codex's script mode, every call is a JavaScript program that may run several tools. It reports "completed"
// whatever happened to them, so we count the commands, patches and MCP calls that it ran instead.
//
// Usually an item describes each of those. If a script has no items, we work out what we can from its source and its
// output.
import type { Call } from "../../../core/call.js";
import { type CallResult, isFailure, OK } from "../../../core/outcome.js";
import { asText, dig } from "../../../text/json.js";
import { STRING_LITERAL, unquote } from "../../../text/literals.js";
import { regex } from "../../../text/regex.js";
import type { CallBuilder } from "../../call-builder.js";
import { type ProcessUpdate, stillRunning } from "../../helpers/processes.js";
import { exited, failedWith, resultByMarkers, succeeded } from "../../helpers/results.js";
import type { CodexItem } from "./items.js";
import { CODEX_MARKERS } from "./outputs.js";

/** An item may arrive long after its script. We look for the script among this many of the latest. */
const SCRIPTS_KEPT = 200;
/** If a script's error contains this much of a failed item's message, it only repeats that failure. */
const ERROR_START_LENGTH = 60;

export interface Script {
  id: string;
  source: string;
  batch: number;
  /**
   * The call that stands for the script until an item replaces it. It is either `exec` itself, or the only call in the
   * source.
   */
  call: Call | undefined;
  /** Set once we count the script as the only call in its source. */
  onlyCall?: OnlyCall;
  hasItems: boolean;
  /** The start of each failed item's message. */
  errors: string[];
  /** The number of failures without an item that we have counted, from which each gets its id. */
  errorsCounted: number;
}

interface OnlyCall {
  tool: string;
  args: Record<string, string> | undefined;
}

/** Adds a call to the session. */
type AddCall = (node: unknown, id: string, tool: string, args: unknown, batch: number) => Call | undefined;

export class Scripts {
  private readonly recent: Script[] = [];
  private sawCommandItem = false;
  private sawCommandWithoutExit = false;

  constructor(
    private readonly log: CallBuilder,
    private readonly addCall: AddCall,
  ) {}

  /** Whether the session ran commands whose exit codes appear nowhere in it. */
  get hidesExits(): boolean {
    return this.sawCommandWithoutExit && !this.sawCommandItem;
  }

  start(id: string, source: string, batch: number, call: Call | undefined): Script {
    const script = { id, source, batch, call, hasItems: false, errors: [], errorsCounted: 0 };
    if (this.recent.push(script) > SCRIPTS_KEPT) this.recent.shift();
    return script;
  }

  /** Counts an item as part of the script that ran it. Returns false if the session has no scripts. */
  addItem(node: unknown, item: CodexItem): boolean {
    const command = asText([dig(item.args, "command")].flat().at(-1));
    const quoted = JSON.stringify(command).slice(1, -1);
    const ranIt = ({ source, onlyCall }: Script): boolean => onlyCall?.args?.cmd === command || source.includes(quoted);
    const script = this.recent.findLast(ranIt) ?? this.recent.at(-1);
    if (!script) return false;
    this.sawCommandItem ||= item.tool === "exec_command";
    // A command's item is written when it ends. By then we may already have counted its script as that command.
    const isCounted = !script.hasItems && script.onlyCall?.tool === item.tool && ranIt(script);
    if (isCounted) {
      this.log.markUnderstood(node, item.id);
      this.log.setResult(script.call, item.result);
    } else this.replace(script, node, item);
    if (isCounted || !script.onlyCall) script.hasItems = true;
    const error = isFailure(item.result.outcome) ? item.output?.trim().slice(0, ERROR_START_LENGTH) : undefined;
    if (error) script.errors.push(error);
    return true;
  }

  /** Reads a text that starts with "Script". It is the output either of the script or of a `wait` for it. */
  readOutput(script: Script, text: string): void {
    for (const reason of caughtErrors(script.source, text)) this.readError(script, reason);
    if (text.startsWith("Script failed")) this.readError(script, /^Script error:\s*([\s\S]*)/m.exec(text)?.[1] ?? text);
    else if (!script.hasItems) this.readPrinted(script, text);
  }

  /**
   * Counts a failure that left no item, such as a patch that did not apply, rejected arguments, a refusal or an
   * exception.
   */
  private readError(script: Script, error: string): void {
    if (script.errors.some((known) => error.includes(known))) return;
    const result = resultByMarkers(CODEX_MARKERS, error) ?? failedWith(error);
    const tool = error.startsWith("apply_patch verification failed") ? "apply_patch" : "exec";
    if (tool === "exec" && !script.onlyCall && !script.hasItems) this.log.setResult(script.call, result);
    else {
      if (!script.hasItems) this.log.drop(script.call);
      this.log.setResult(
        this.addCall(undefined, `${script.id}/error${script.errorsCounted++}`, tool, undefined, script.batch),
        result,
      );
    }
    // An item that arrives later must not replace this failure.
    script.call = undefined;
    script.hasItems = true;
  }

  private readPrinted(script: Script, text: string): void {
    const onlyCall = script.onlyCall ?? onlyCallIn(script.source);
    if (onlyCall && !script.onlyCall) {
      this.log.drop(script.call);
      script.call = this.addCall(undefined, `${script.id}/only`, onlyCall.tool, onlyCall.args, script.batch);
      script.onlyCall = onlyCall;
    }
    const printed = printedBy(script.source, text);
    const hasEnded = text.startsWith("Script completed");
    if (hasEnded && printed.exit === undefined && !printed.session && script.source.includes("tools.exec_command"))
      this.sawCommandWithoutExit = true;
    if (onlyCall?.tool === "write_stdin") this.log.processes.update(onlyCall.args?.session_id, printed);
    const isOtherTool = onlyCall && onlyCall.tool !== "exec_command";
    this.log.setResult(script.call, isOtherTool ? OK : resultOf(printed, onlyCall !== undefined));
  }

  private replace(script: Script, node: unknown, { id, tool, args, result }: CodexItem): void {
    if (!script.onlyCall) this.log.drop(script.call);
    this.log.setResult(this.addCall(node, id, tool, args, script.batch), result);
  }
}

/**
 * Matches `{"status":"rejected","reason":"…"}`. Inside a command's output its quotes would be escaped, so that does
 * not match.
 */
const REJECTED_PROMISE = regex(
  "g",
)`"status":\s*"rejected",\s*"reason":\s*(?:(?:\{[^{}]*?"message":\s*)?(${STRING_LITERAL}))?`;

/**
 * Codex tells the model to batch its calls with `Promise.allSettled`. A failure is then only something that the
 * script printed.
 */
function caughtErrors(source: string, text: string): string[] {
  if (!source.includes("allSettled")) return [];
  return Array.from(text.matchAll(REJECTED_PROMISE), ([, reason]) =>
    reason ? unquote(reason).replace(/^Error: (?=apply_patch)/, "") : "A promise in the script was rejected.",
  );
}

function resultOf({ exit, session, output = "" }: PrintedResult, isCommand: boolean): CallResult {
  if (exit !== undefined) return exited(exit, output);
  return isCommand && session ? stillRunning(session, output) : { ...succeeded(output), lacksExit: true };
}

/** Matches a JavaScript literal: a string, a template without `${}`, or a whole number. */
const VALUE = regex()`${STRING_LITERAL}|\x60(?:[^\x60\\$]|\\[\s\S]|\$(?!\{))*\x60|\d+`;
/** Matches `{ cmd: "ls"` in `tools.exec_command({ cmd: "ls", workdir: "/tmp" })`. */
const LITERAL_ARGUMENT = regex("g")`[{,]\s*["']?(cmd|workdir|session_id)["']?\s*:\s*(${VALUE})\s*(?=[,}])`;

/** If the script makes exactly one call, returns it. We cannot know a command that the script builds while it runs. */
function onlyCallIn(source: string): OnlyCall | undefined {
  const [first, second] = source.matchAll(/\btools\.(\w+)\s*\(/g);
  const tool = second ? undefined : first?.[1];
  if (tool === "apply_patch") return { tool, args: undefined };
  const literals = [...source.slice(first?.index).matchAll(LITERAL_ARGUMENT)];
  const args = Object.fromEntries(literals.map(([, key, text = ""]) => [key, /^\d/.test(text) ? text : unquote(text)]));
  return tool === "write_stdin" || (tool === "exec_command" && args.cmd) ? { tool, args } : undefined;
}

interface PrintedResult extends ProcessUpdate {
  session: string | undefined;
}

const PRINTED_OUTPUT = regex("g")`"output":\s*(${STRING_LITERAL})`;

/**
 * Reads the command results that a script printed. We match them rather than parse them, because Codex cuts long ones.
 */
function printedBy(source: string, text: string): PrintedResult {
  const body = text.replace(/^[\s\S]*?\nOutput:\s*/, "");
  // If the script printed only the command's output, any mention of an exit code is the command's own text.
  const isOutputAlone = /\.output\b/.test(source) && !source.includes("exit_code") && !body.includes('"chunk_id"');
  if (isOutputAlone) return { session: undefined, output: body };
  const codes = [...body.matchAll(/(?<!\\")\bexit_code"?[:=] ?(-?\d+)/g)].map(([, code]) => Number(code));
  const outputs = [...body.matchAll(PRINTED_OUTPUT)].map(([, literal = ""]) => unquote(literal));
  return {
    exit: codes.find(Boolean) ?? codes[0],
    session: /"session_id": ?(\d+)/.exec(body)?.[1],
    output: outputs.length > 0 ? outputs.join("\n") : body.replace(/^\{"chunk_id".*\n/, ""),
  };
}
