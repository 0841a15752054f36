/** Reads the user's input: files, standard input, answers to questions, and the values of options. */

import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { InvalidArgumentError } from "commander";
import { encodingOf } from "../../src/git/bytes.ts";
import { resolveUserPath } from "../paths.js";
import { Failure } from "../util/failure.ts";

/** Reads a file, or standard input for `-`. A byte order mark decides the encoding, and is dropped. */
export async function readText(path: string): Promise<string> {
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(resolveUserPath(path))).catch(
    (error) => {
      throw new Failure(`Cannot read ${path} (${error.code}).`);
    },
  );
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${nameOf(path)} is not UTF-8 text. Save it as that.`);
  }
}

export async function readJsonObject(path: string): Promise<Record<string, unknown>> {
  const value = parseJson(await readText(path), nameOf(path));
  if (typeof value === "object" && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw new Failure(`${nameOf(path)} must hold one JSON object.`);
}

/** Parses JSON. The parser's own error is not shown, since it may quote text that holds a secret. */
export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [place = ""] = / at position \d+/.exec((error as Error).message) ?? [];
    throw new Failure(`${what} is not valid JSON${place}.`);
  }
}

export function canAsk(): boolean {
  return !!process.stdin.isTTY && !!process.stdout.isTTY;
}

/** Asks a yes-or-no question. Anything but a yes counts as no, and so does the end of input. */
export function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    terminal.on("close", () => resolve(false));
    terminal.question(`${question} [y/N] `, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => terminal.close());
}

/** Returns a parser for an option whose value is a whole number from 1 to `max`. */
export function wholeNumber(flag: string, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `${flag} takes a whole number from 1${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ""}.`,
    );
  };
}

/** Collects the values of an option that may be repeated. */
export function repeated(value: string, before: string[] = []): string[] {
  return [...before, value];
}

function nameOf(path: string): string {
  return path === "-" ? "Standard input" : path;
}
