// An MCP server on SDK 2.
import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { deskOn } from "./desk.js";

serveStdio(() => {
  const server = deskOn(McpServer);
  const confirm = inputRequired.elicit({
    message: "Are you sure?",
    requestedSchema: { type: "object", properties: {} },
  });
  server.registerTool("purge_tickets", { description: "Asks first." }, () =>
    inputRequired({ inputRequests: { confirm } }),
  );
  return server;
});
