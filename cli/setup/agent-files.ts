/** The entries that `branchyard init` adds to each agent's files, and how they are added and taken out. */

import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  stripComments,
} from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { shellWord } from "../../src/util/wording.ts";
import { Failure } from "../util/failure.ts";
import type { SETUP_AGENTS } from "./agents.ts";

const HOOK_SECONDS = 15;
const HOOKS = ["hooks", "PreToolUse"];
const ANY_HOOK = /(branchyard|launch\.js)'? hook claude$/;
/** Init starts Branchyard by its short name, or by the full paths of Node and the launcher. */
const OWN_COMMAND = /^(branchyard|'?\/.* '?\/.*\/cli\/launch\.js'?) (mcp|hook claude)$/;
const CODEX_TABLE = /^\[mcp_servers\.branchyard\][^\n]*\n?(?:(?!\[)[^\n]+\n?)*/m;

export interface AgentFile {
  readonly agent: (typeof SETUP_AGENTS)[number];
  /** From the worktree's root. The first that exists is used, or else the first. */
  readonly paths: readonly string[];
  /** Each returns the text as it is if there is nothing to do. `command` starts Branchyard. */
  add(text: string, command: readonly string[]): string;
  /** Takes out only an entry that `add` would write. */
  remove(text: string): string;
  /** Whether it has an entry for Branchyard, whoever wrote it. */
  has(text: string): boolean;
  /** Throws a sentence if the text cannot be read, and returns one if a person should know something of it. */
  inspect(text: string): string | undefined;
}

export const AGENT_FILES: readonly AgentFile[] = [
  {
    agent: "claude",
    paths: [".claude/settings.json"],
    inspect: (text) => inspectJson(text, HOOKS, "array"),
    has: (text) => !!hookIn(text, ANY_HOOK),
    add(text, command) {
      if (this.has(text)) return text;
      const hook = {
        type: "command",
        command: [...command, "hook", "claude"].map(shellWord).join(" "),
        timeout: HOOK_SECONDS,
      };
      return edited(text, [...HOOKS, -1], { matcher: "Edit|MultiEdit|Write", hooks: [hook] });
    },
    remove(text) {
      const path = hookIn(text, OWN_COMMAND);
      return path ? without(text, path) : text;
    },
  },
  jsonEntry("claude", [".mcp.json"], "mcpServers", commandAndArgs),
  {
    agent: "codex",
    paths: [".codex/config.toml"],
    inspect(text) {
      try {
        parseToml(text);
        return undefined;
      } catch (error) {
        throw new Failure(`is not TOML at line ${Object(error).line}`);
      }
    },
    has: (text) => !!codexEntry(text),
    add(text, [command, ...args]) {
      if (this.has(text)) return text;
      const lines = [
        "[mcp_servers.branchyard]",
        `command = ${JSON.stringify(command)}`,
        `args = ${JSON.stringify([...args, "mcp"])}`,
        "",
      ];
      const end = text.includes("\r\n") ? "\r\n" : "\n";
      return (text && text + end.repeat(text.endsWith("\n") ? 1 : 2)) + lines.join(end);
    },
    remove: (text) => (isOwn(codexEntry(text), commandAndArgs) ? text.replace(CODEX_TABLE, "") : text),
  },
  jsonEntry("opencode", ["opencode.json", "opencode.jsonc"], "mcp", (command) => ({
    type: "local",
    command,
  })),
];

function commandAndArgs([command, ...args]: string[]): object {
  return { command, args };
}

function codexEntry(text: string): unknown {
  return Object(parseToml(text).mcp_servers).branchyard;
}

/** Whether `found` is an MCP entry just as `entry` makes it, for this copy of Branchyard or for another. */
function isOwn(found: unknown, entry: (command: string[]) => object): boolean {
  const fields = { ...Object(found) };
  const words = [fields.command, fields.args ?? []].flat();
  return OWN_COMMAND.test(words.join(" ")) && isDeepStrictEqual(fields, entry(words));
}

function jsonEntry(
  agent: AgentFile["agent"],
  paths: readonly string[],
  section: string,
  entry: (command: string[]) => object,
): AgentFile {
  const path = [section, "branchyard"];
  const found = (text: string): unknown => parse(text)?.[section]?.branchyard;
  return {
    agent,
    paths,
    inspect: (text) => inspectJson(text, [section], "object"),
    has: (text) => !!found(text),
    add: (text, command) => (found(text) ? text : edited(text, path, entry([...command, "mcp"]))),
    remove: (text) => (isOwn(found(text), entry) ? without(text, path) : text),
  };
}

function inspectJson(text: string, path: readonly string[], type: "array" | "object"): string | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0)
    throw new Failure(`is not JSON at line ${text.slice(0, errors[0].offset).split("\n").length}`);
  for (let length = 0; root && length <= path.length; length++) {
    const wanted = length === path.length ? type : "object";
    if ((findNodeAtLocation(root, path.slice(0, length))?.type ?? wanted) !== wanted)
      throw new Failure(`has no ${wanted} at ${path.slice(0, length).join(".") || "its top"}`);
  }
  return stripComments(text) === text ? undefined : "It has comments, which are kept.";
}

/** Returns where the first hook with such a command stands. */
function hookIn(text: string, command: RegExp): JSONPath | undefined {
  const groups: { hooks?: { command?: string }[] }[] = parse(text)?.hooks?.PreToolUse ?? [];
  for (const [index, group] of groups.entries()) {
    const own = [group?.hooks ?? []].flat().findIndex((hook) => command.test(hook?.command ?? ""));
    if (own >= 0) return group.hooks?.length === 1 ? [...HOOKS, index] : [...HOOKS, index, "hooks", own];
  }
  return undefined;
}

/** Keeps the file's comments, its indentation and its line ends. */
function edited(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
  const old = text.trim() ? text : "{}\n";
  return applyEdits(old, modify(old, path, value, { formattingOptions }));
}

/** Takes a value out, with the lists and objects around it that this leaves empty. */
function without(text: string, path: JSONPath): string {
  const root = parseTree(text);
  const isOnly =
    path.length > 1 && root && findNodeAtLocation(root, path.slice(0, -1))?.children?.length === 1;
  return isOnly ? without(text, path.slice(0, -1)) : edited(text, path, undefined);
}
