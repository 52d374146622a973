import { groupBy } from "../../core/groups.js";
import { projectPathOf } from "../../diagnose/advice/about-file.js";
import { type FailureGroup, groupFailures, sessionsIn } from "../../diagnose/advice/evidence.js";
import { SUCCESS_KEY } from "../../diagnose/advice/what-worked.js";
import type { FailedCall } from "../../diagnose/failed-call.js";
import { missingPath } from "../../diagnose/rules/missing-path.js";
import { foldersAbove } from "../../diagnose/shell/paths.js";
import { emptyFinding, type Finding, mergeFindings } from "./finding.js";
import type { SuccessCounts } from "./success-counts.js";

// If a folder does not exist, each session misses a different file in it. Those failures are one finding, about the
// folder.

/** Replaces the findings about paths under a wrong folder with one finding about that folder. */
export function joinedByFolder(findings: Finding[], successes: SuccessCounts, maxExamples: number): Finding[] {
  const missing = findings.filter(({ rule }) => rule === missingPath);
  const wrongFolders = wrongFoldersIn(
    missing.flatMap(({ kept }) => kept),
    successes,
  );
  const folderOf = (path: string | undefined, project: string): string | undefined =>
    path && [...foldersAbove(path), path].find((folder) => wrongFolders.has(`${project}\0${folder}`));

  const byFolder = groupBy(missing, ({ kept: [first] }) => first && folderOf(projectPathOf(first), first.project));
  // One missing file makes a clearer finding than its folder would.
  const joined = byFolder.filter(({ items }) => items.length > 1);
  const replaced = new Set(joined.flatMap(({ items }) => items));
  return [
    ...findings.filter((finding) => !replaced.has(finding)),
    ...joined.map(({ key, items }) => aboutFolder(key, items, maxExamples)),
  ];
}

/**
 * A folder is wrong if nothing in it has ever worked, and it was either reported missing itself, or retries found the
 * files in another.
 */
function wrongFoldersIn(failures: FailedCall[], successes: SuccessCounts): Set<string> {
  const paths = failures.flatMap((failure) =>
    foldersAbove(projectPathOf(failure) ?? "").map((folder) => `${failure.project}\0${folder}`),
  );
  const holdsMissingPaths = new Set(paths);
  const suspects = groupFailures(failures, (failure) => {
    const path = projectPathOf(failure);
    const folders = path === undefined ? [] : [path, replacedFolder(path, failure.retry?.action.path) ?? []].flat();
    return folders.map((folder) => `${failure.project}\0${folder}`).filter((key) => holdsMissingPaths.has(key));
  });
  const hasWorked = (key: string): boolean => {
    const [project = "", folder = ""] = key.split("\0");
    return successes.sessionsThatWorked(SUCCESS_KEY.path(folder), project, -Infinity) > 0;
  };
  // One retry in another folder shows only that one file is elsewhere.
  const isShownWrong = ({ value, failures: some }: FailureGroup): boolean =>
    sessionsIn(some) >= 2 || some.some(({ project, subject }) => value === `${project}\0${subject}`);
  return new Set(
    suspects
      .filter(isShownWrong)
      .map(({ value }) => value)
      .filter((key) => !hasWorked(key)),
  );
}

/** If `kit/roles/qa.md` was missing and the retry found `_kit/roles/qa.md`, this returns `kit`. */
function replacedFolder(missing: string, found = ""): string | undefined {
  const [wrong, right] = [missing.split("/"), found.split("/")];
  if (wrong.at(-1) !== right.at(-1)) return undefined;
  while (wrong.length > 1 && right.length > 1 && wrong.at(-1) === right.at(-1)) {
    wrong.pop();
    right.pop();
  }
  const hasFolder = wrong.length < missing.split("/").length;
  return hasFolder ? wrong.join("/") : undefined;
}

function aboutFolder(folder: string, parts: Finding[], maxExamples: number): Finding {
  const joined = emptyFinding(missingPath, {
    key: folder,
    pattern: `${folder}: no such file or directory`,
    namesProgram: true,
  });
  for (const part of parts) mergeFindings(joined, part, maxExamples);
  joined.kept = joined.kept.map((failure) => asFailureOnFolder(failure, folder));
  return joined;
}

/** Restates a failure and its retry as being about the folder, so that the heading and the advice are too. */
function asFailureOnFolder(failure: FailedCall, folder: string): FailedCall {
  const { subject = "", retry } = failure;
  if (!retry || subject === folder) return { ...failure, subject: folder };
  const inside = subject.slice(folder.length);
  const found = retry.action.path;
  const path = found?.endsWith(inside) ? found.slice(0, -inside.length) : undefined;
  return { ...failure, subject: folder, retry: { ...retry, action: { ...retry.action, path } } };
}
