import { type CsvValue, placesCell, toCsv } from "../../render/csv.js";
import type { Mistake } from "./types.js";

export function mistakesCsv(mistakes: Mistake[]): Promise<string> {
  const trend: Record<string, (mistake: Mistake) => CsvValue> = {
    beforeAffected: ({ before }) => before?.affected,
    beforeConversations: ({ before }) => before?.conversations,
    afterAffected: ({ after }) => after?.affected,
    afterConversations: ({ after }) => after?.conversations,
    adjustedP: ({ adjustedP }) => adjustedP,
    change: ({ change }) => change,
  };
  return toCsv(mistakes, {
    pattern: ({ pattern }) => pattern,
    blame: ({ blame }) => blame,
    tools: ({ tools }) => tools.join(" | "),
    projects: ({ projects }) => projects.join(" | "),
    count: ({ count }) => count,
    hidden: ({ hidden }) => hidden,
    conversations: ({ conversations }) => conversations,
    from: ({ from }) => from,
    to: ({ to }) => to,
    fix: ({ fix }) => fix?.text,
    fixCount: ({ fix }) => fix?.count,
    advice: ({ advice }) => advice,
    examples: ({ examples }) => placesCell(examples),
    ...(mistakes[0]?.before && trend),
    kind: ({ kind }) => kind,
    sessions: ({ sessions }) => sessions,
    failed: ({ failed }) => failed,
    worked: ({ worked }) => worked,
  });
}
