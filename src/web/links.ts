/** Puts users' text into URLs. */
import { Problem } from "../util/problem.ts";

type Parameters = Readonly<Record<string, string | readonly string[] | null | undefined>>;

/** One part of a path. A URL would drop `.` and `..`, escaped or not, and so reach another route. */
export function segment(text: string): string {
  if (/^\.{0,2}$/.test(text))
    throw new Problem(422, "invalid_path", `"${text}" names nothing. Reload the page.`);
  return encodeURIComponent(text.toWellFormed());
}

/** Empty parameters are left out, and a list is repeated. */
export function withQuery(path: string, parameters: Parameters): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value ? [[name, value]] : [])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function homeOf(repository: string): string {
  return `/ui/${repository}`;
}
