/** Reads a request's JSON whatever its content type says: `curl -d` labels JSON as a form. */
import { Buffer } from "node:buffer";
import { MIB } from "../limits.ts";
import { Problem } from "../problem.ts";

/** A client that is still sending may see a reset instead of the 413, so a body somewhat too large is read out. */
const DISCARDED_TIMES_MAX = 4;

export async function readJson(request: Request, bytesMax: number, whenEmpty?: object): Promise<unknown> {
  const text = decode(await readBytes(request, bytesMax));
  if (whenEmpty && !text.trim()) return whenEmpty;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notJson(text.trim() ? `The body is not JSON${whereIn(text, error)}.` : "The body is empty.");
  }
}

export async function readBytes(request: Request, bytesMax: number): Promise<Uint8Array> {
  const tolerated = DISCARDED_TIMES_MAX * bytesMax;
  if (Number(request.headers.get("Content-Length")) > tolerated) throw tooLarge(bytesMax);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > tolerated) break;
    if (size <= bytesMax) chunks.push(chunk);
  }
  if (size > bytesMax) throw tooLarge(bytesMax);
  return Buffer.concat(chunks);
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    throw notJson("The body is not UTF-8 text.");
  }
}

/** Windows PowerShell writes files as UTF-16, with a byte order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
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
