// Failures in which the call was right, but the machine or a service failed.

import { regex } from "../../text/regex.js";
import { ERROR_LABEL, inStep, linePatternAnyCase, type Rule } from "../rule.js";
import { likeliestStep, SHELL_PREFIX, stepNamedInLine, stepThatPrinted } from "../shell/failed-step.js";

/** A fault of the machine stops every program alike, so the program is not part of the finding. */
function machineFault(id: string, outputPattern: RegExp, isOneFinding: boolean): Rule {
  return {
    id,
    blame: "environment",
    outputPattern,
    readLine: (matched) =>
      inStep(
        stepNamedInLine(matched) ??
          likeliestStep(matched) ??
          (SHELL_PREFIX.test(matched.line) && !matched.isHidden ? matched.steps[0] : undefined),
      ),
    findingKey: ({ patternKey }) => ({ key: isOneFinding ? "" : patternKey }),
  };
}

/** Matches `Unable to create '.git/index.lock': File exists`, `could not get lock` and `database is locked`. */
export const lock = machineFault(
  "lock",
  linePatternAnyCase`
    \.lock['"]?: File exists|(?:could not|unable to|failed to|error) (?:get|acquir)\w* (?:\w+ ){0,2}lock\b|database is locked|parallel \S+ is running
    |being used by another process|\(os error 32\)(?<!pipe \(os error 32\))|\bEBUSY\b`,
  false,
);

/** Matches `Operation not permitted` and `Read-only file system`, unless the line is only a warning. */
export const sandbox = machineFault(
  "sandbox",
  linePatternAnyCase`(?:operation not permitted|read-only file system|Sandbox\(|failed in sandbox|\(os error 5\))(?<!warning.{0,300})|^pwsh: .*(?:UnauthorizedAccess|running scripts is disabled|Access .*is denied)`,
  false,
);

export const diskFull = machineFault(
  "disk-full",
  linePatternAnyCase`no space left on device|not enough space on the disk`,
  true,
);

export const signing = machineFault(
  "signing",
  linePatternAnyCase`(?:cannot|failed to|couldn't) (?:auto-)?sign\b|signing failed`,
  false,
);

/** Matches `Could not resolve host`, `getaddrinfo ENOTFOUND` and `Cannot connect to the Docker daemon`. */
export const network = machineFault(
  "network",
  linePatternAnyCase`could not resolve host|no such host|failure in name resolution|\bENOTFOUND|EAI_AGAIN|network is unreachable|error connecting to|unable to load the service index|failed to establish a new connection|cannot connect to the docker daemon`,
  true,
);

/**
 * Matches a command's output about a timeout, a refused connection, a permission, a login or a certificate, such as
 * `connection refused` or `HTTP 503`.
 */
const SERVICE = linePatternAnyCase`
  timed out|(?:i/o|handshake) timeout|ETIMEDOUT|connection (?:to .{1,80} was )?(?:refused|reset|closed)|ECONNRE
  |: (?:unexpected )?EOF$(?<=(?:https?://|tcp ).*)|socket hang up|(?:hung up|closed connection) (?:unexpectedly|without response)|empty reply from server
  |(?:failed|could not|couldn't|cannot|can't|unable) (?:to )?(?:connect|reach)|address already in use|port is already|EADDRINUSE
  |permission denied|access (?:is )?denied|EACCES|rate limit|(?:HTTP|status|returned error)\W{1,8}(?:401|403|429|5\d\d)
  |unauthori[sz]ed|authentication (?:failed|required)|(?:not|be) (?:logged|signed) in|\b(?:please|run)\W+(?:\w+ ){0,2}log ?in\b
  |\b(?:bad|no|missing|locate) (?:\w+ )?credentials|(?:token|session) (?:has |is )?expired|could not read Username|password is required
  |certificate (?:verify|has expired|signed|problem)|out of memory|^Killed|was deleted|exceeded the timeout`;

/** Matches the same kinds of trouble in a tool's message, such as `429 Too Many Requests` or `invalid API key`. */
const IN_A_MESSAGE = regex("i")`
  timed? ?out|deadline exceeded|超时|\bECONN|\bENOTFOUND|EAI_AGAIN|(?<!unknown )network|connect|fetch failed|socket hang up|offline
  |\b(?:401|403|429|50[0-4])\b|internal server error|bad gateway|unavailable|overloaded
  |rate.?limit|too many requests|quota|insufficient (?:credit|fund|balance)
  |unauthori[sz]ed|forbidden|credential|api.?key|authenticat|invalid_(?:auth|grant)|(?:token|session)\W?(?:_|has |is )?expired
  |permission denied|not permitted|EACCES|\block(?:ed)?\b|already (?:in use|running|in progress)|sandbox|spawn '|ENOSPC|is disabled`;

const GIVES_UP = /^(?:Could not|Unable to|Failed to) /;

/**
 * Tests and logs print these words all the time. So if the command exited with 0, we count them only in a program's own
 * error line.
 */
export const service: Rule = {
  id: "service",
  blame: "environment",
  outputPattern: SERVICE,
  readLine: (matched) => {
    if (!matched.isHidden) return inStep(stepThatPrinted(matched));
    const labelled =
      ERROR_LABEL.test(matched.line) || GIVES_UP.test(matched.line) ? stepThatPrinted(matched) : undefined;
    const step = stepNamedInLine(matched) ?? (labelled?.kind === "other" ? labelled : undefined);
    return step?.failureHandled ? undefined : inStep(step);
  },
  messagePattern: IN_A_MESSAGE,
};
