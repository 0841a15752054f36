/** The classes of the standard library that code most often takes in place of a string or a number. */

/** For each class, the full names that an annotation or a constructor gives it, and then the functions that return one. */
const CLASSES: Readonly<Record<string, readonly [names: RegExp, makers?: RegExp]>> = {
  Path: [/^pathlib\.(?:Pure)?(?:Posix|Windows)?Path$/, /^pathlib\.Path\.(?:cwd|home)$/],
  datetime: [
    /^datetime\.datetime$/,
    /^datetime\.datetime\.(?:(?:utc)?(?:now|from\w+)|today|strptime|combine)$/,
  ],
  date: [/^datetime\.date$/, /^datetime\.date\.(?:today|from\w+)$/],
  timedelta: [/^datetime\.timedelta$/],
  tzinfo: [/^(?:datetime\.(?:tzinfo|timezone)|zoneinfo\.ZoneInfo)$/],
  Decimal: [/^decimal\.Decimal$/],
  UUID: [/^uuid\.UUID$/, /^uuid\.uuid\d$/],
  Pattern: [/^(?:re|typing)\.Pattern$/, /^re\.compile$/],
  SSLContext: [/^ssl\.SSLContext$/, /^ssl\.create_default_context$/],
  IO: [/^typing\.(?:Text|Binary)?IO$|^io\.(?:String|Bytes)IO$/],
  Logger: [/^logging\.Logger$/, /^logging\.getLogger$/],
};
const ENTRIES = Object.entries(CLASSES);
const OF_THEIR_MODULES = /^(?:pathlib|datetime|zoneinfo|decimal|uuid|re|typing|ssl|logging|io)\./;

/** Matches the members of strings, numbers and containers that one of these classes has too. */
export const SHARED_MEMBER =
  /^(?:replace|copy|split|hex|real|imag|conjugate|as_integer_ratio|from_number|is_integer)$/;

export function isLibraryClass(type: string): boolean {
  return Object.hasOwn(CLASSES, type);
}

export function libraryClassNamed(fullName: string): string | undefined {
  return OF_THEIR_MODULES.test(fullName)
    ? ENTRIES.find(([, [names]]) => names.test(fullName))?.[0]
    : undefined;
}

/** Returns the class of what a call of `fullName` returns. */
export function libraryClassMadeBy(fullName: string): string | undefined {
  return OF_THEIR_MODULES.test(fullName)
    ? ENTRIES.find(([, patterns]) => patterns.some((pattern) => pattern?.test(fullName)))?.[0]
    : undefined;
}
