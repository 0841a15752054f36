/** Builds the dashboard's URLs safely from users' text. */
import { Problem } from "../util/problem.ts";

type Parameters = Readonly<Record<string, string | readonly string[] | null | undefined>>;

/** Encodes one segment of a path. `.` and `..` are refused: a URL would resolve them, and reach another route. */
export function segment(text: string): string {
  if (/^\.{0,2}$/.test(text))
    throw new Problem(422, "invalid_path", `"${text}" names nothing. Reload the page.`);
  return encodeURIComponent(text.toWellFormed());
}

/** Appends a query. Empty values are left out, and a list becomes a repeated parameter. */
export function withQuery(path: string, parameters: Parameters): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value ? [[name, value]] : [])),
  );
  return pairs.length > 0 ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams(pairs)}` : path;
}

export function homeOf(repository: string): string {
  return `/ui/${repository}`;
}
