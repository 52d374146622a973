/**
 * A fault in the input or the options, rather than a bug. The command prints it without a stack trace and exits with 2.
 */
export class UserError extends Error {
  override name = "UserError";
  /**
   * The lines say what was seen, the likely cause and what to do. They are kept apart so that text from a log cannot
   * add a line.
   */
  readonly lines: string[];

  constructor(...lines: string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}
