// Parses and formats times, which are milliseconds since 1970. Days and weeks are local. We step through them by the
// calendar, because a day does not always have 24 hours.

/** Matches `2026-11-21`, `2026-11-21 10:00` and `2026-11-21T10:00:00.123+01:00`. */
const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,](\d{1,3})\d*)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

const EPOCH = /^\d{9,14}(\.\d+)?$/;
const AGE = /^(\d{1,5})([hdw])$/;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 168 };
/** This number is the year 5138 as seconds and 1973 as milliseconds, so it tells the two units apart. */
const FIRST_MILLISECOND = 1e11;
const LAST_MILLISECOND = 1e14;
/** A number that would be earlier than this is more likely a duration or a counter. */
const EARLIEST = Date.UTC(2001, 0);

/**
 * Accepts ISO 8601, other dates that have only one meaning, and seconds or milliseconds since 1970. It returns
 * undefined for anything else, such as `11/12/2026`, where `Date.parse` would guess.
 */
export function parseTime(value: unknown): number | undefined {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : value.getTime();
  if (typeof value === "string") {
    return fromIso(value.trim()) ?? (EPOCH.test(value) ? parseTime(+value) : fromIso(rewrittenAsIso(value.trim())));
  }
  if (typeof value !== "number" || !(value < LAST_MILLISECOND)) return undefined;
  const time = Math.floor(value < FIRST_MILLISECOND ? value * 1000 : value);
  return time >= EARLIEST ? time : undefined;
}

/**
 * Whether a value that we could not read was meant as a time. A small number under `time` is more likely how long the
 * call took.
 */
export function isMeantAsTime(value: unknown): boolean {
  return typeof value === "string" ? value.trim() !== "" : typeof value === "number" && value >= LAST_MILLISECOND;
}

export const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** These match the start of `2026/11/21 10:00`, `Sat, 21 Nov 2026 10:00` and `November 21, 2026 10:00`. */
const DATE_FORMS = [
  /^(?<year>\d{4})[/.-](?<month>\d\d?)[/.-](?<day>\d\d?)/,
  /^(?:[a-z]{3,9},? )?(?<day>\d\d?)[ /-](?<month>[a-z]{3})[a-z]*\.?,?[ /-](?<year>\d{4})/i,
  /^(?:[a-z]{3,9},? )?(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? (?<year>\d{4})/i,
];
/** Matches what may follow such a date, as in ` 9:05:00 PM GMT`. */
const TIME_OF_DAY = /^(?:,?[ T:](\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?)(?:\s?([ap])m)?(?: ?(?:GMT(?=[+-]))?(\S+))?)?$/i;

/** Returns an empty string if the text is in none of the forms. */
function rewrittenAsIso(text: string): string {
  const date = DATE_FORMS.map((form) => form.exec(text)).find(Boolean);
  const time = date && TIME_OF_DAY.exec(text.slice(date[0].length));
  if (!date?.groups || !time) return "";
  const { year, month = "", day = "" } = date.groups;
  const monthNumber = Number(month) || MONTHS.findIndex((name) => name.toLowerCase() === month.toLowerCase()) + 1;
  const iso = `${year}-${padded(monthNumber)}-${padded(Number(day))}`;

  const [, hour, rest, half, zone = ""] = time;
  if (hour === undefined) return iso;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  return `${iso}T${padded(hours)}${rest}${zone === "GMT" ? "Z" : zone}`;
}

function padded(value: number): string {
  return String(value).padStart(2, "0");
}

/** We read the fields by their position, which is several times faster than capturing them. */
function fromIso(text: string): number | undefined {
  const parts = ISO.exec(text);
  if (!parts) return undefined;
  const [, fraction = "", zone] = parts;
  const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
  const month = twoDigits(text, 5) - 1;
  const day = twoDigits(text, 8);
  const hour = text.length > 10 ? twoDigits(text, 11) : 0;
  const minute = text.length > 10 ? twoDigits(text, 14) : 0;
  const second = text[16] === ":" ? twoDigits(text, 17) : 0;
  const millisecond = Number(fraction.padEnd(3, "0"));
  if (year < 1970 || month < 0 || month > 11 || day < 1 || hour > 23 || minute > 59 || second > 60) return undefined;
  if (day > 28 && Date.UTC(year, month, day) >= Date.UTC(year, month + 1, 1)) return undefined;
  if (zone === undefined) return new Date(year, month, day, hour, minute, second, millisecond).getTime();
  return Date.UTC(year, month, day, hour, minute - offsetMinutes(zone), second, millisecond);
}

function offsetMinutes(zone: string): number {
  if (zone[0] !== "+" && zone[0] !== "-") return 0;
  const minutes = twoDigits(zone, 1) * 60 + (zone.length > 3 ? twoDigits(zone, zone.length - 2) : 0);
  return zone[0] === "-" ? -minutes : minutes;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/**
 * Reads a time as a user types it, which may also be an age such as `14d`. A date alone gives the start or the end of
 * that local day.
 */
export function parseTimeOption(text: string, edge: "start" | "end"): number | undefined {
  const [, amount, unit = ""] = AGE.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (HOURS_IN[unit] ?? 0) * 3_600_000;
  const time = parseTime(text);
  if (time === undefined || edge === "start" || text.includes(":") || EPOCH.test(text)) return time;
  return addDays(new Date(time), 1).getTime() - 1;
}

export function localDay(time: number): string {
  const date = new Date(time);

  return `${date.getFullYear()}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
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
