// What a report must say of a program's log, from the script alone, and what it does say.
import { scriptFor } from "./scenes.js";

/** The log that an agent keeps in its home folder. */
export const LOCAL = "local";

const FAILURES = ["args", "error", "useful"];

/**
 * A program's `limits` say what a log cannot show: `shows` has, by scene, what its failed call looks like there
 * (another outcome, or `nothing`), `lacks` the tools that it leaves out, `threads` those that it holds, and
 * `warning` what the report must say.
 */
function repliesIn(program, log) {
  const { shows = {}, lacks = [], threads = ["main", "subagent"] } = program.limits?.[log] ?? {};
  const asLogged = ({ tool, as, within, scene, outcome }) => {
    const logged = outcome === "ok" ? outcome : (shows[scene] ?? outcome);
    const calls = [...(within ? [{ tool: within, outcome: "ok" }] : []), { tool: as ?? tool, outcome: logged }];
    return calls.filter(({ tool, outcome }) => outcome !== "nothing" && !lacks.includes(tool));
  };
  const script = scriptFor(program);
  return threads.map((thread) => script[thread].map((reply) => reply.flatMap(asLogged)));
}

/** The rule `after-failure`, written out again from docs/metric.md. */
function withRetries(replies) {
  const open = [];
  return replies.flatMap((reply) => {
    const lines = reply.map(({ tool, outcome }) => {
      if (outcome === "denied" || outcome === "noResult") return outcome;
      const isRetry = open.includes(tool);
      if (isRetry) open.splice(open.indexOf(tool), 1);
      return `${tool} ${outcome} ${isRetry ? "retry" : "first"}`;
    });
    open.push(...reply.filter(({ outcome }) => FAILURES.includes(outcome)).map(({ tool }) => tool));
    return lines;
  });
}

/** One line for each call, sorted. */
export function expectedIn(program, log) {
  return repliesIn(program, log).flatMap(withRetries).sort();
}

/** The same lines from the command, then the warnings that are not called for or are missing. `run` gives its stdout. */
export async function reportedBy(run, warnings) {
  const report = JSON.parse(await run(["--json"]));
  const exported = (await run(["export"])).split("\n").filter(Boolean).map(JSON.parse);
  const outcomeOf = ({ ok, args_ok, useful }) => (ok ? "ok" : !args_ok ? "args" : useful ? "useful" : "error");
  const calls = exported.map((call) => `${call.tool} ${outcomeOf(call)} ${call.retry ? "retry" : "first"}`);
  const excluded = Object.entries(report.excluded).flatMap(([why, count]) => Array(count).fill(why));
  const untrue = report.warnings.filter((text) => !warnings.some((words) => words.test(text)));
  const missing = warnings.filter((words) => !report.warnings.some((text) => words.test(text)));
  return [...[...calls, ...excluded].sort(), ...untrue, ...missing.map((words) => `no warning like ${words}`)];
}

export const warningsFor = (program, log) => [program.limits?.[log]?.warning ?? []].flat();

/** The lines that only one side has. */
export function differences(expected, reported) {
  const extra = [...reported];
  const missing = expected.filter((line) => !extra.includes(line) || !extra.splice(extra.indexOf(line), 1));
  return [...missing.map((line) => `missing: ${line}`), ...extra.map((line) => `extra:   ${line}`)];
}
