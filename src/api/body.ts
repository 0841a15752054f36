/** Reads a request's JSON whatever its content type says: `curl -d` labels JSON as a form. */

import { Buffer } from "node:buffer";
import { encodingOf } from "../git/bytes.ts";
import { JSON_CONTAINERS_MAX, JSON_DEPTH_MAX, KIB, MIB } from "../limits.ts";
import { Problem } from "../util/problem.ts";

/** A client that is still sending would see a reset instead of the 413, so a body that is too large is read and discarded, up to this many times the limit. */
const DISCARDED_TIMES_MAX = 16;
const CHUNK_BYTES = 64 * KIB;

export async function readJson(request: Request, bytesMax: number, whenEmpty?: object): Promise<unknown> {
  const text = decode(await readBytes(request, bytesMax));
  if (whenEmpty && !text.trim()) return whenEmpty;
  checkNesting(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notJson(text.trim() ? `The body is not JSON${whereIn(text, error)}.` : "The body is empty.");
  }
}

export async function readBytes(request: Request, bytesMax: number): Promise<Uint8Array> {
  const tolerated = DISCARDED_TIMES_MAX * bytesMax;
  const stated = Number(request.headers.get("Content-Length"));
  if (stated > tolerated) throw tooLarge(bytesMax);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunksOf(request)) {
    size += chunk.length;
    if (size > tolerated) break;
    if (Math.max(size, stated) <= bytesMax) chunks.push(chunk.slice());
  }
  if (size > bytesMax) throw tooLarge(bytesMax);
  return Buffer.concat(chunks);
}

/** Reads every chunk into the same buffer, so that a discarded body leaves no garbage. */
async function* chunksOf({ body }: Request): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(CHUNK_BYTES); reader; ) {
    const { done, value } = await reader.readAtLeast(CHUNK_BYTES, new Uint8Array(buffer));
    if (done) return;
    yield value;
    buffer = value.buffer;
  }
}

/** Refuses JSON that is too deep or has too many parts. It runs first, because `JSON.parse` cannot be interrupted. */
function checkNesting(text: string): void {
  let [containers, depth, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '"') inString = !inString;
    else if (inString) at += Number(sign === "\\");
    else if (sign === "}" || sign === "]") depth--;
    else if (
      (sign === "{" || sign === "[") &&
      (++depth > JSON_DEPTH_MAX || ++containers > JSON_CONTAINERS_MAX)
    ) {
      const detail = `The body holds more than ${JSON_CONTAINERS_MAX.toLocaleString("en")} objects and lists, or nests them more than ${JSON_DEPTH_MAX} deep. Send less.`;
      throw new Problem(413, "body_too_large", detail);
    }
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    throw notJson("The body is not UTF-8 text.");
  }
}

/** The parser's own message quotes the text, which may hold a secret. So only the place is passed on. */
function whereIn(text: string, error: unknown): string {
  const position = /in JSON at position (\d+)|after JSON at position (\d+)/.exec(String(error));
  if (!position) return "";
  const lines = text.slice(0, Number(position[1] ?? position[2])).split("\n");
  return ` at line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
}

function notJson(cause: string): Problem {
  return new Problem(
    400,
    "invalid_json",
    `${cause} Send one JSON value, with no comments or trailing commas.`,
  );
}

function tooLarge(bytesMax: number): Problem {
  return new Problem(
    413,
    "body_too_large",
    `The body is larger than ${bytesMax / MIB} MiB, this route's limit. Send less.`,
  );
}
