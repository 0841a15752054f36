/** The options by which both accuracy benchmarks choose their judge. */
import type { Checker } from "./checkers/checker.ts";
import { command, JUDGES } from "./checkers/choose.ts";

export const JUDGE_OPTIONS = {
  judge: { type: "string" },
  paths: { type: "string", default: "." },
  flag: { type: "string", multiple: true },
  command: { type: "string" },
} as const;

export const JUDGE_USAGE = `  --judge <name>     ${Object.keys(JUDGES).join(", ")}
  --paths <a,b>      the folders that it checks (default: all); for rustc, the one with lib.rs comes first
  --flag=<flag>      a flag for its program; may be repeated
  --command <line>   run this in its place, and read errors as "path:line: message"`;

export interface ChosenJudge {
  readonly checker: Checker;
  readonly extensions: readonly string[];
  readonly folders: readonly string[];
}

/** Returns `undefined` when there is no judge of that name. */
export function chooseJudge(values: {
  judge?: string;
  paths: string;
  flag?: string[];
  command?: string;
}): ChosenJudge | undefined {
  if (!values.judge || !Object.hasOwn(JUDGES, values.judge)) return undefined;
  const { extensions, make } = JUDGES[values.judge];
  const folders = values.paths.split(",");
  const checker = values.command ? command(values.command) : make(folders, values.flag ?? []);
  return { checker, extensions, folders };
}
