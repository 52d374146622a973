// Times are epoch milliseconds. Days and weeks are local, and are stepped by the calendar, never by 24 hours.

const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,3})\d*)?)? ?(Z|UTC|([+-])(\d\d):?(\d\d)?)?)?$/i;
const BARE_DATE = /^\d{4}-\d\d-\d\d$/;
const EPOCH = /^\d{9,14}(\.\d+)?$/;
const AGE = /^(\d{1,5})([hdw])$/;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 168 };
/** As seconds this is the year 5138 and as milliseconds 1973, so it tells the two apart. */
const FIRST_MILLISECOND = 1e11;
const LAST_MILLISECOND = 1e14;

/** ISO 8601, or epoch seconds or milliseconds. Undefined for anything else: `Date.parse` would guess. */
export function parseTime(value: unknown): number | undefined {
  if (typeof value === "string") return fromIso(value.trim()) ?? (EPOCH.test(value) ? parseTime(+value) : undefined);
  if (typeof value !== "number" || !(value >= 0 && value < LAST_MILLISECOND)) return undefined;
  return Math.floor(value < FIRST_MILLISECOND ? value * 1000 : value);
}

function fromIso(text: string): number | undefined {
  const parts = ISO.exec(text);
  if (!parts) return undefined;
  const at = (index: number): number => Number(parts[index] ?? 0);
  const [year, month, day, hour, minute, second] = [at(1), at(2) - 1, at(3), at(4), at(5), at(6)];
  const millisecond = Number(parts[7]?.padEnd(3, "0") ?? 0);
  if (year < 1970 || month < 0 || month > 11 || day < 1 || hour > 23 || minute > 59 || second > 60) return undefined;
  if (day > 28 && Date.UTC(year, month, day) >= Date.UTC(year, month + 1, 1)) return undefined;
  if (!parts[8]) return new Date(year, month, day, hour, minute, second, millisecond).getTime();
  const offset = (parts[9] === "-" ? -1 : 1) * (at(10) * 60 + at(11));
  return Date.UTC(year, month, day, hour, minute - offset, second, millisecond);
}

/** A time as a person types it: also an age such as `14d`. A bare date gives that edge of its local day. */
export function parseBound(text: string, edge: "start" | "end"): number | undefined {
  const [, amount, unit = ""] = AGE.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (HOURS_IN[unit] ?? 0) * 3_600_000;
  const time = parseTime(text);
  if (time === undefined || edge === "start" || !BARE_DATE.test(text)) return time;
  return addDays(new Date(time), 1).getTime() - 1;
}

export function localDay(time: number): string {
  const date = new Date(time);
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** A week is named by its Monday. */
export function localWeek(time: number): string {
  const date = new Date(time);
  return localDay(addDays(date, -((date.getDay() + 6) % 7)).getTime());
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

function addDays(date: Date, days: number): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);
}
