// A sample of each wording by which a program tells an outcome.
import { expect, test } from "vitest";
import { CLAUDE_MARKERS } from "../../../src/read/formats/claude.ts";
import { CODEX_MARKERS } from "../../../src/read/formats/codex/outputs.ts";
import { COPILOT_MARKERS } from "../../../src/read/formats/copilot.ts";
import { GEMINI_MARKERS } from "../../../src/read/formats/gemini.ts";
import { OPENCODE_MARKERS } from "../../../src/read/formats/opencode/tool-parts.ts";
import { PI_MARKERS } from "../../../src/read/formats/pi.ts";
import { QWEN_MARKERS } from "../../../src/read/formats/qwen.ts";
import { resultByMarkers } from "../../../src/read/helpers/results.ts";
import { FRAMEWORK_MARKERS } from "../../../src/read/helpers/text-rule.ts";

test.each([
  [
    "Claude Code",
    CLAUDE_MARKERS,
    {
      args: ["InputValidationError: Read failed"],
      denied: [
        "The user doesn't want to proceed",
        "Permission for this tool use was denied",
        "Permission to use Bash has been denied",
        "Hook PreToolUse:Bash denied this",
        "PreToolUse:Bash hook error",
        "Claude requested permissions to write",
        "This command requires approval",
        "This session is isolated in the worktree a",
        "This Bash command contains multiple operations",
        "ls in '/a' was blocked. For security, no",
      ],
      cancelled: [
        "Sibling tool call errored",
        "Cancelled: parallel tool call",
        "[Tool call skipped]",
        "Exit code 137\n[Request interrupted by user]",
      ],
      useful: ["Exit code 1"],
    },
  ],
  [
    "Codex",
    CODEX_MARKERS,
    {
      args: [
        "failed to parse function arguments: no",
        "apply_patch verification failed: invalid hunk",
        "error: invalid patch",
      ],
      denied: [
        "exec command rejected by user",
        "patch rejected by user",
        "approval policy is Never",
        "Command blocked by PreToolUse hook",
        'exec_command failed: Rejected("by user")',
      ],
      cancelled: ["aborted by user", "Wall time: 1 seconds\naborted by user"],
      error: ["unsupported call: a", "unsupported custom tool call: a", "Script failed\nOutput:", "error: no"],
      undefined: ['exec_command failed: Rejected("Failed to create a process")'],
    },
  ],
  [
    "Gemini CLI",
    GEMINI_MARKERS,
    {
      denied: [
        "[Operation Cancelled] Reason: User denied execution.",
        "User did not allow tool call",
        "Tool execution blocked: no",
        'Tool execution for "Shell" denied by policy.',
      ],
      args: ["params/n must be string", "The 'path' parameter must be non-empty."],
      undefined: ["HTTP 403: denied by policy"],
    },
  ],
  [
    "pi",
    PI_MARKERS,
    {
      args: ["Validation failed for tool a"],
      denied: ["Tool execution was blocked"],
      cancelled: ["Operation aborted", "Skipped due to queued user message.", "a\n\nCommand aborted"],
    },
  ],
  [
    "OpenCode",
    OPENCODE_MARKERS,
    {
      denied: ["The user rejected permission", "Error: The user has specified a rule"],
      cancelled: ["Tool execution aborted"],
      args: ["The read tool was called with invalid arguments"],
    },
  ],
  [
    "Qwen Code",
    QWEN_MARKERS,
    {
      denied: ['This "run_shell_command" invocation was denied by permission rules.', "Qwen Code requires permission"],
      cancelled: ["[Operation Cancelled] Reason: Tool call cancelled."],
      undefined: ["[Operation Cancelled] Reason: User did not allow tool call"],
    },
  ],
  [
    "Copilot CLI",
    COPILOT_MARKERS,
    {
      denied: ["The user rejected this tool call."],
      args: [
        "Expected ',' in JSON at position 3",
        "Unexpected end of JSON input",
        "Unterminated string in JSON",
        "Bad escaped character in JSON",
      ],
    },
  ],
  [
    "frameworks",
    FRAMEWORK_MARKERS,
    {
      args: [
        "An error occurred while parsing tool arguments",
        "Error validating tool a",
        "Invalid input for tool a",
        "AI_InvalidToolInputError",
        "Error invoking tool 'a'",
        "The tool execution failed:\nMissing value for required parameter 'a'",
      ],
      denied: [
        "Tool execution was not approved.",
        "The user denied this operation.",
        "Tool call execution denied.",
        "The tool call was denied.",
        "User rejected the tool call for `a`",
        '{"error": "This tool call is rejected."}',
      ],
      cancelled: ['{"error":"This tool call requires confirmation, please approve or reject."}', "Tool not executed"],
      error: [
        "MCP error -32603: no",
        "Output validation error: no",
        "Error calling tool 'a': no",
        "Error running tool a",
        "Tool a not found in agent b",
        "Error executing tool a",
        "An error occurred while running the tool.",
        "Invalid tool_call: a",
        "The tool execution failed",
        "Unknown tool a",
        "Model tried to call unavailable tool",
        "AI_NoSuchToolError",
        "Tool 'a' not found.",
        "Tool 'a' timed out",
      ],
    },
  ],
])("%s", (_, markers, samples) => {
  const all = Object.entries(samples).flatMap(([outcome, texts]) => texts.map((text) => [text, outcome]));
  const judge = (list) => all.map(([text]) => [text, `${resultByMarkers(list, text)?.outcome}`]);
  expect(judge(markers)).toEqual(all);
  for (const index of markers.keys()) expect(judge(markers.toSpliced(index, 1))).not.toEqual(all);
});
