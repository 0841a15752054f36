/** The zod building blocks of the settings schema. */

import { Cron as Schedule } from "croner";
import { z } from "zod";
import { readAppKey } from "../auth/github-app.ts";
import { SETTING_CHARACTERS_MAX, SETTING_ITEMS_MAX } from "../limits.ts";
import { boundedList } from "../util/validation.ts";

const NAME_CHARACTERS_MAX = 255;
const CLOCK = "([01]\\d|2[0-3]):[0-5]\\d";

/** The placeholder for a stored secret in responses. Sent back in a request, it means "keep that secret". */
export const HIDDEN = "***";

/** An object that refuses unknown keys, and in which `null` means the same as leaving a key out. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((value) => {
    if (!isObject(value)) return value;
    // An unknown key stays even when null: `{"tokn": null}` must not look as if it removed the token.
    return Object.fromEntries(
      Object.entries(value).filter(([key, item]) => item !== null || !Object.hasOwn(shape, key)),
    );
  }, z.strictObject(shape));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function listOf<Item extends z.ZodType>(item: Item) {
  return boundedList(item, SETTING_ITEMS_MAX);
}

/** One line of text. It is trimmed, because pasted values often bring a space or a newline along. */
function line(max: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(max)
    .refine((text) => !/\p{Cc}/u.test(text), "must be one line, with no control character");
}

export const Name = line(NAME_CHARACTERS_MAX);

export function secret(meaning: string): z.ZodOptional<z.ZodString> {
  return line(SETTING_CHARACTERS_MAX).optional().describe(`${meaning}. Reads back as \`${HIDDEN}\``);
}

export const AppKey = z
  .string()
  .trim()
  .max(SETTING_CHARACTERS_MAX)
  .refine((text) => text === HIDDEN || !!readAppKey(text), "must be the whole text of the app's .pem file");

/** An http(s) URL. `fault` returns what else is wrong with it, if anything. */
function httpUrl(fault: (url: URL) => string | undefined): z.ZodString {
  return line(SETTING_CHARACTERS_MAX).check((context) => {
    const url = /^https?:\/\//i.test(context.value) ? URL.parse(context.value) : null;
    const message = url ? fault(url) : "must be a URL that starts with https:// or http://";
    if (message) context.issues.push({ code: "custom", input: context.value, message });
  });
}

/** These URLs are shown in responses with only their credentials hidden, so no other part may carry a secret. */
function shownUrlFault(url: URL): string | undefined {
  if (url.search || url.hash) return "must have no ? or # part; in credentials, percent-encode those signs";
  if (/[^/]@/.test(url.pathname)) return "has an @ after its host; in credentials, write / as %2F";
  return undefined;
}

export const GitUrl = httpUrl(shownUrlFault);

export const ApiUrl = httpUrl((url) =>
  url.username || url.password
    ? "must hold no credentials; they have a setting of their own"
    : shownUrlFault(url),
);

export const ChatUrl = z.union([z.string().regex(/^\*{3}[0-9a-f]{0,64}$/), httpUrl(() => undefined)], {
  error: "must be a URL that starts with https:// or http://",
});

export const Folder = Name.refine(
  (path) => !path.startsWith("/") && !path.includes("\\") && !path.split("/").includes(".."),
  'must be a folder inside the repository, such as "tasks"',
);

export const Cron = Name.regex(
  /^([\w*,/#?-]+ +){4}[\w*,/#?-]+$/,
  'must have five fields, such as "0 9 * * MON-FRI"',
).refine(everOccurs, 'must be a cron expression that can occur, such as "0 9 * * MON-FRI"');

export const QuietHours = z
  .string()
  .regex(new RegExp(`^${CLOCK}-(${CLOCK}|24:00)$`), 'must be HH:MM-HH:MM, such as "22:00-07:00"')
  .refine((window) => window.slice(0, 5) !== window.slice(6), "must end at another time than it starts");

export const TimeZone = Name.refine(isTimeZone, 'must be an IANA time zone, such as "Europe/Berlin"');

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}

function everOccurs(cron: string): boolean {
  try {
    return new Schedule(cron, { timezone: "UTC" }).nextRun() !== null;
  } catch {
    return false;
  }
}
