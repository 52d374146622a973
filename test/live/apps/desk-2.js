// An MCP server on SDK 2.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { deskOn } from "./desk.js";

serveStdio(() => deskOn(McpServer));
