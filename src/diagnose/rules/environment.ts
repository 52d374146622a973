// The call was right, and the machine or a service failed.

import { regex } from "../../text/regex.js";
import type { Rule } from "../rule.js";
import { ERROR_LABEL, inStep, lineInAnyCase } from "../rule.js";
import { likeliest, printer, SHELL_PREFIX, signer } from "../shell/failed-step.js";

/** One machine stops every program alike, so the program is no part of the finding. */
function ofTheMachine(id: string, sign: RegExp, isOneFinding: boolean): Rule {
  return {
    id,
    blame: "environment",
    sign,
    readLine: (seen) =>
      inStep(
        signer(seen) ?? likeliest(seen) ?? (SHELL_PREFIX.test(seen.line) && !seen.isHidden ? seen.steps[0] : undefined),
      ),
    heading: ({ patternKey }) => ({ key: isOneFinding ? "" : patternKey }),
  };
}

export const lock = ofTheMachine(
  "lock",
  lineInAnyCase`
    \.lock['"]?: File exists|(?:could not|unable to|failed to|error) (?:get|acquir)\w* (?:\w+ ){0,2}lock\b|database is locked|parallel \S+ is running
    |being used by another process|\(os error 32\)(?<!pipe \(os error 32\))|\bEBUSY\b`,
  false,
);

export const sandbox = ofTheMachine(
  "sandbox",
  lineInAnyCase`(?:operation not permitted|read-only file system|Sandbox\(|failed in sandbox|\(os error 5\))(?<!warning.{0,300})|^pwsh: .*(?:UnauthorizedAccess|running scripts is disabled|Access .*is denied)`,
  false,
);

export const diskFull = ofTheMachine(
  "disk-full",
  lineInAnyCase`no space left on device|not enough space on the disk`,
  true,
);

export const signing = ofTheMachine(
  "signing",
  lineInAnyCase`(?:cannot|failed to|couldn't) (?:auto-)?sign\b|signing failed`,
  false,
);

export const network = ofTheMachine(
  "network",
  lineInAnyCase`could not resolve host|no such host|failure in name resolution|\bENOTFOUND|EAI_AGAIN|network is unreachable|error connecting to|unable to load the service index|failed to establish a new connection|cannot connect to the docker daemon`,
  true,
);

const SERVICE = lineInAnyCase`
  timed out|(?:i/o|handshake) timeout|ETIMEDOUT|connection (?:to .{1,80} was )?(?:refused|reset|closed)|ECONNRE
  |(?:failed|could not|couldn't|cannot|can't|unable) (?:to )?(?:connect|reach)|address already in use|port is already|EADDRINUSE
  |permission denied|access (?:is )?denied|EACCES|rate limit|(?:HTTP|status|returned error)\W{1,8}(?:401|403|429|5\d\d)
  |unauthori[sz]ed|authentication (?:failed|required)|(?:not|be) (?:logged|signed) in|\b(?:please|run)\W+(?:\w+ ){0,2}log ?in\b
  |\b(?:bad|no|missing|locate) (?:\w+ )?credentials|(?:token|session) (?:has |is )?expired|could not read Username|password is required
  |certificate (?:verify|has expired|signed|problem)|out of memory|^Killed|was deleted|exceeded the timeout`;

const IN_A_MESSAGE = regex("i")`
  timed? ?out|deadline exceeded|超时|\bECONN|\bENOTFOUND|EAI_AGAIN|(?<!unknown )network|connect|fetch failed|socket hang up|offline
  |\b(?:401|403|429|50[0-4])\b|internal server error|bad gateway|unavailable|overloaded
  |rate.?limit|too many requests|quota|insufficient (?:credit|fund|balance)
  |unauthori[sz]ed|forbidden|credential|api.?key|authenticat|invalid_(?:auth|grant)|(?:token|session)\W?(?:_|has |is )?expired
  |permission denied|not permitted|EACCES|\block(?:ed)?\b|already (?:in use|running|in progress)|sandbox|spawn '|ENOSPC|is disabled`;

const GIVES_UP = /^(?:Could not|Unable to|Failed to) /;

/** Tests and logs print these words all the time, so in a command that exited 0 only a program's own error counts. */
export const service: Rule = {
  id: "service",
  blame: "environment",
  sign: SERVICE,
  readLine: (seen) => {
    if (!seen.isHidden) return inStep(printer(seen));
    const labelled = ERROR_LABEL.test(seen.line) || GIVES_UP.test(seen.line) ? printer(seen) : undefined;
    const step = signer(seen) ?? (labelled?.kind === "other" ? labelled : undefined);
    return step?.guarded ? undefined : inStep(step);
  },
  wording: IN_A_MESSAGE,
};
