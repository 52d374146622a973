// What a shell tool was asked to run.

export type Shell = "posix" | "powershell";

/** The names under which shell tools take their command. */
export const COMMAND_KEYS = ["command", "cmd", "commands"];

export interface ShellCommand {
  /**
   * A command line such as `ls -l | head`, or the words of one program, such as `["ls", "-l"]`. To save memory, it is
   * emptied once the call is diagnosed, unless the command needs it later.
   */
  line: string | string[];
  shell: Shell;
  /** The call named the folder to run in, so a `cd` in an earlier call had no effect on it. */
  namesDirectory?: boolean;
}

/** Matches the line of a patch that adds or moves a file, such as `*** Add File: src/a.ts`. */
export const ADDED_BY_PATCH = /^\*\*\* (?:Add File|Move to): (.{1,300})/gm;
