/** A fault in the input or the options, as opposed to a bug. The command shows it without a stack and exits 2. */
export class UserError extends Error {
  override name = "UserError";
  /** What was seen, then the likely cause and the next step. Kept apart so that log text cannot add a line. */
  readonly lines: string[];

  constructor(...lines: string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}
