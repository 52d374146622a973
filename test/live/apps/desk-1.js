// An MCP server on SDK 1.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { deskOn } from "./desk.js";

await deskOn(McpServer).connect(new StdioServerTransport());
