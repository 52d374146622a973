// The tool's own code failed. Its words may be a validator's, but nothing says that another call would have done better.
import type { Rule } from "../rule.js";

export const serverFault: Rule = {
  id: "server-fault",
  blame: "unknown",
  messagePattern:
    /Output validation error|structured content|output schema|is not a function|is not defined|Cannot read propert|internal/i,
};
