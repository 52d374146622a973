import type { Call } from "./call.js";

// Two MCP servers may each have a tool called `search`. In one row, a healthy server would hide a dead one, so each
// gets a row of its own. A name that only one server has stays as it is.

export type ToolOnServer = { tool: string; server?: string | undefined };

/** Returns a function that gives the name to show for a tool, given all the tools in the logs. */
export function toolNamer(all: ToolOnServer[]): (one: ToolOnServer) => string {
  const serversByTool = new Map<string, Set<string>>();
  for (const { tool, server } of all) {
    if (server !== undefined) serversByTool.set(tool, (serversByTool.get(tool) ?? new Set<string>()).add(server));
  }
  return ({ tool, server }) =>
    server !== undefined && (serversByTool.get(tool)?.size ?? 0) > 1 ? nameWithServer(tool, server) : tool;
}

/** The tool's own name, without the server that we may have put in front of it. */
export function bareName({ tool, server }: ToolOnServer): string {
  const prefix = server === undefined ? "" : nameWithServer("", server);
  return tool.startsWith(prefix) ? tool.slice(prefix.length) : tool;
}

/**
 * The server of a call in MCP traffic, or of a line that was exported from it. In an agent's transcript, the tool's
 * name already has it.
 */
export function serverInTraffic(call: Call): string | undefined {
  return isMcpTraffic(call) ? call.labels?.server : undefined;
}

export function isMcpTraffic({ format, labels }: Call): boolean {
  return format === "mcp" || labels?.agent === "mcp";
}

/** If two servers have a tool of the same name, each is shown under a name like this. */
function nameWithServer(tool: string, server: string): string {
  return `mcp__${server}__${tool}`;
}

/** The names by which an option may refer to the call's tool. */
export function namesOfTool(call: Call): string[] {
  const server = serverInTraffic(call);
  return server === undefined ? [call.tool] : [call.tool, nameWithServer(call.tool, server)];
}

/** The server that the call's row is kept apart by. There is none if the user already groups or splits by server. */
export function separateServerOf(
  call: Call,
  { by, split }: { by: string | undefined; split: string | undefined },
): string | undefined {
  const server = serverInTraffic(call);
  return server === undefined || by === "server" || split?.startsWith("server=") ? undefined : server;
}

const MAX_NAME = 200;

type NameSet = { has(name: string): boolean };

/**
 * Finds the listed tool that a call's name stands for, because clients call a server's tool `x` as `mcp__SERVER__x` or
 * `SERVER_x`. `inLog` holds the names in the log itself. If `search` is one of them, then `bulk_search` is a different
 * tool.
 */
export function listedName(tool: string, listed: NameSet, inLog?: NameSet): string {
  if (listed.has(tool)) return tool;
  if (tool.startsWith("mcp__")) return tool.replace(/^mcp__.+?__/, "");
  const endings = Array.from(tool.slice(0, MAX_NAME).matchAll(/(?<=.)_/g), ({ index }) => tool.slice(index + 1));
  const name = endings.find((ending) => listed.has(ending));
  return name === undefined || inLog?.has(name) ? tool : name;
}
