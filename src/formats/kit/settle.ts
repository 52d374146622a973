// What the plan does to every call and result, whatever their format.
import { stripVTControlCharacters } from "node:util";
import { echoesIn } from "../../diagnose/echoes.js";
import { commandOf, isShellTool } from "../../diagnose/shell/command.js";
import { diagnoseFailure, diagnoseSuccess } from "../../diagnose/shell/diagnosis.js";
import { mainStep, stepsOf } from "../../diagnose/shell/steps.js";
import type { Call, Result } from "../../model/call.js";
import { argsOf, OK } from "../../model/call.js";
import { serverOf } from "../../model/labels.js";
import type { Plan } from "../../model/plan.js";
import { bothEnds, own } from "../../text/excerpt.js";
import { hashOf } from "../../text/hash.js";
import { dig, isObject, shallow } from "../../text/json.js";
import { failedAs, failure } from "./results.js";
import { layersOf } from "./wrapping.js";

/** Enough of a value to show it, and to tell whether it changed. */
const BRIEF = 160;
const MAX_COMMAND = 4000;
const EXIT_LINE = /^Exit code (-?\d+)\s?/;

/** Names a new call as the options say, and finds its command. */
export function prepare(call: Call, { labels, toolFrom }: Plan): void {
  const server = labels.includes("server") ? serverOf(call.tool) : undefined;
  if (server) call.labels = { ...call.labels, server: call.labels?.server ?? server };
  if (call.args === undefined) return;
  const named = toolFrom === undefined ? undefined : dig(argsOf(call), toolFrom);
  if (typeof named === "string" && named.trim()) call.tool = named.trim();
  call.command = commandOf(call);
}

/** The result that a call keeps: a success loses its text, unless `--error-pattern` or a hidden failure needs it. */
export function settled(call: Call, result: Result, plan: Plan): Result {
  const { outcome, message } = result;
  if (message === undefined) return result;
  if (outcome === "args" && result.mayBeOutput && isShellTool(call.tool))
    return settled(call, failedAs("error", message), plan);
  if (
    outcome === "ok" &&
    plan.errorPatterns.some((pattern) => [message, ...layersOf(message)].some((text) => pattern.test(text)))
  ) {
    return settled(call, { ...result, ...failure(message), hidden: undefined }, plan);
  }
  const kept = call.command === undefined ? result : withDiagnosis(call.command, result);
  if (outcome === "ok" && !kept.hidden) return withoutText(kept);
  const text = bothEnds(kept.message ?? "");
  if (plan.hidesValues) return { ...kept, message: text, echoes: echoesIn(text, argsOf(call), call.command) };
  return text === kept.message ? kept : { ...kept, message: text };
}

function withoutText({ byText, looksFailed, running }: Result): Result {
  return byText || looksFailed || running ? { outcome: "ok", byText, looksFailed, running } : OK;
}

/** A native line's own `blame` and `hidden` stand. */
function withDiagnosis(command: string, result: Result): Result {
  const { outcome, message = "" } = result;
  if (outcome !== "ok" && outcome !== "useful" && outcome !== "error") return result;
  const text = bothEnds(message);
  const [exitLine = "", code] = (outcome === "ok" ? undefined : EXIT_LINE.exec(text)) ?? [];
  const output = (text.includes("\x1b") ? stripVTControlCharacters(text) : text).slice(exitLine.length);
  const exit = code ? Number(code) : outcome === "useful" ? 1 : undefined;
  const found = outcome === "ok" ? diagnoseSuccess(command, output) : diagnoseFailure(command, exit, output);
  // What a command prints about errors is no sign that its tool failed.
  const looksFailed = result.byText && result.looksFailed;
  if (!found) return result.looksFailed ? { ...result, looksFailed } : result;
  const { blame, step, sign, word } = found;
  const evidence = found.evidence && own(found.evidence);
  const shell = { program: step?.program, typed: step?.typed, sign, evidence, word };
  const hidden = outcome === "ok" || undefined;
  const { byText, running } = result;
  return {
    outcome,
    message: hidden ? evidence : message,
    byText,
    looksFailed,
    running,
    hidden,
    blame: result.blame ?? blame,
    shell,
  };
}

/** Drops what the plan does not need of the arguments, which are much of a log's bytes. */
export function trimArgs(call: Call, { args, briefArgs }: Plan): void {
  if (call.args === undefined || args === "all" || args.includes(call.tool)) return;
  call.args = briefArgs ? brief(shallow(argsOf(call))) : undefined;
}

/** The last step, once the result is final. */
export function complete(call: Call, plan: Plan): void {
  trimArgs(call, plan);
  if (call.command === undefined) return;
  const program = plan.programs ? (call.result.shell?.program ?? mainStep(stepsOf(call.command))?.program) : undefined;
  // An exported line may have its program in its name already.
  if (program && !call.tool.includes(":")) call.tool = `${call.tool}:${program}`;
  call.command = plan.briefArgs ? call.command.slice(0, MAX_COMMAND) : "";
}

function brief(value: unknown): unknown {
  if (typeof value === "string")
    return value.length > BRIEF + 20 ? own(`${value.slice(0, BRIEF)}…${hashOf(value)}`) : value;
  if (Array.isArray(value)) return value.map(brief);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, brief(item)])) : value;
}
