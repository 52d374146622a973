// What the scripted model does in every program, and what must come of each call.
// A scene is a list of replies, and a reply a list of calls. A program plays each scene for which it has the `tool`.

export const PROMPTS = { main: "Tidy up the shop.", subagent: "Look for the lost notes.", resumed: "Carry on." };

/** The files that the scenes find in the project. */
export const FILES = { "notes.txt": "alpha\n", "plan.txt": "beta\n" };

/**
 * `args` may be a function of `{ request, project }`, since a poll needs the id that an earlier result gave. Where a call
 * goes through another tool, a program adds the name that it must count `as`, and `within` if that tool counts too.
 */
export const call = (tool, args) => ({ tool, args });

/** The first group of the last match. */
export const lastIn = (text, pattern) => [...text.matchAll(pattern)].at(-1)?.[1];

const ends = (outcome) => (call) => ({ outcome, ...call });
const [ok, args, error, useful, denied, noResult] = ["ok", "args", "error", "useful", "denied", "noResult"].map(ends);

/** Each call in a reply of its own. */
const inTurn = (...calls) => calls.map((call) => [call]);

const LATE_FAILURE = "sleep 1; echo late; exit 5";
/** Some agents refuse a bare `sleep`. */
const WAIT = "timeout 3 tail -f /dev/null || true";

const SCENES = {
  "a missing file": { tool: "read", main: ({ read }) => inTurn(error(read("gone.txt")), ok(read("notes.txt"))) },
  "a non-zero exit": {
    tool: "shell",
    main: ({ shell }) => inTurn(useful(shell("echo oops; exit 3")), ok(shell("pwd"))),
  },
  "a missing program": { tool: "shell", main: ({ shell }) => inTurn(useful(shell("frobnicate")), ok(shell("ls"))) },
  "a success that prints an error": {
    tool: "shell",
    main: ({ shell }) => inTurn(ok(shell("printf 'Error: none\\nExit code 1\\nfine\\n'"))),
  },
  "bad arguments": {
    tool: "plain",
    main: ({ plain }) => inTurn(args({ ...plain(), args: { wrong: 1 } }), ok(plain())),
  },
  "broken JSON": { tool: "plain", main: ({ plain }) => inTurn(args({ ...plain(), args: '{"a": 1,, ]' }), ok(plain())) },
  "an unknown tool": { main: () => inTurn(error({ tool: "no_such_tool", args: { a: 1 } })) },
  "a failed edit": {
    tool: "edit",
    main: ({ edit }) => inTurn(error(edit("notes.txt", "omega", "psi")), ok(edit("notes.txt", "alpha", "gamma"))),
  },
  "a refusal": { tool: "refused", main: ({ refused }) => inTurn(denied(refused())) },
  "an approval": { tool: "approved", main: ({ approved }) => inTurn(ok(approved())) },
  "a timeout": { tool: "slow", main: ({ slow }) => inTurn(error(slow())) },
  "a background command that is polled": {
    tool: "poll",
    main: ({ background, poll, shell }) =>
      inTurn(ok(shell("echo before")), useful(background(LATE_FAILURE)), ...[poll()].flat().map(ok)),
  },
  "a background command that is left alone": {
    tool: "background",
    main: ({ background, shell }) =>
      inTurn(ok(shell("echo before")), useful(background(LATE_FAILURE)), ok(shell(WAIT))),
  },
  "parallel calls": {
    tool: "read",
    main: ({ read }) => [[error(read("lost.txt")), ok(read("plan.txt"))], [ok(read("notes.txt"))]],
  },
  "a subagent": {
    tool: "subagent",
    main: ({ subagent, read }) => inTurn(...[subagent(PROMPTS.subagent)].flat().map(ok), ok(read("plan.txt"))),
    subagent: ({ read, finish }) => [
      [error(read("mislaid.txt")), ok(read("notes.txt"))],
      ...(finish ? [[ok(finish())]] : []),
    ],
  },
  // The script has no replies left for this subagent, so it stops without calling `finish`.
  "a subagent that gives up": { tool: "finish", main: ({ subagent }) => inTurn(error(subagent(PROMPTS.subagent))) },
  "a command that the agent blocks": { tool: "blocked", main: ({ blocked }) => inTurn(denied(blocked())) },
  "a failure that a script catches": {
    tool: "caught",
    main: ({ caught }) => inTurn(error(caught("notes.txt", "omega", "psi"))),
  },
  "an MCP call that waits for input": { tool: "asks", main: ({ asks }) => inTurn(noResult(asks())) },
  "an MCP tool": { tool: "mcp", main: ({ mcp }) => inTurn(ok(mcp("get_ticket", { id: "T-1" }))) },
  "an MCP tool that rejects": {
    tool: "mcp",
    main: ({ mcp }) => inTurn(args(mcp("get_ticket", { ticket: 1 })), ok(mcp("get_ticket", { id: "T-2" }))),
  },
  "an MCP tool that throws": { tool: "mcp", main: ({ mcp }) => inTurn(error(mcp("close_ticket", { id: "T-9" }))) },
  "an MCP tool that returns its error as text": {
    tool: "mcp",
    main: ({ mcp }) => inTurn(error(mcp("get_ticket", { id: "T-0" })), ok(mcp("get_ticket", { id: "T-3" }))),
  },
  "a success": { tool: "shell", main: ({ shell }) => inTurn(ok(shell("echo done"))) },
  // Its history is copied into a second log, and must not count twice.
  "a fork": { tool: "forks", resumed: ({ shell }) => inTurn(useful(shell("exit 4")), ok(shell("echo again"))) },
};

/** The replies of each thread, for a program. Each call knows its scene. */
export function scriptFor({ tools, skips = {} }) {
  const scenes = Object.entries(SCENES).filter(([name, { tool }]) => !(name in skips) && (!tool || tools[tool]));
  const repliesOf = (thread) =>
    scenes.flatMap(
      ([scene, parts]) => parts[thread]?.(tools).map((reply) => reply.map((call) => ({ ...call, scene }))) ?? [],
    );
  // An empty reply ends the first run.
  return { main: [...repliesOf("main"), [], ...repliesOf("resumed")], subagent: repliesOf("subagent") };
}
