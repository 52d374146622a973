// The tools of the MCP server that every program is given.
import { setTimeout } from "node:timers/promises";
import { z } from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

export function deskOn(McpServer) {
  const server = new McpServer({ name: "desk", version: "1.0.0" });
  const about = (description) => ({ description, inputSchema: z.object({ id: z.string() }) });
  server.registerTool("get_ticket", about("Shows a ticket."), ({ id }) =>
    said(id === "T-0" ? `Could not find the ticket ${id}` : `${id} is open`),
  );
  server.registerTool("close_ticket", about("Closes a ticket."), ({ id }) => {
    throw new Error(`There is no ticket ${id}`);
  });
  server.registerTool("watch_ticket", about("Waits for a change."), () => setTimeout(3000, said("no change")));
  return server;
}
