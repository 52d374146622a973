/** What a command writes to stderr after its result. A page that will be shared shows these too. */
export interface Messages {
  warnings: string[];
  /** A gate's verdict, followed by its reasons. It is empty if there is no gate. */
  verdict: string[];
}
