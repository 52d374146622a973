// The tool's own code failed, as in `Cannot read properties of undefined`. The message may sound like a validator's,
// but nothing says that different arguments would have worked.
import type { Rule } from "../rule.js";

export const serverFault: Rule = {
  id: "server-fault",
  blame: "unknown",
  messagePattern:
    /Output validation error|structured content|output schema|is not a function|is not defined|Cannot read propert|internal/i,
};
