// Claude Code's `PreToolUse` hook. It works out the text that an edit would leave, and has the background service judge
// it. It always exits with 0, and never grants a permission. Plain JavaScript, so that it starts without a build.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { ask, realPathOf, worktreeAround } from "./client.js";

const PATIENCE_SECONDS = 10;
/** The service compares no larger file. */
const FILE_BYTES_MAX = 8 * 2 ** 20;

/** @typedef {{ old_string?: string, new_string?: string, replace_all?: boolean }} Replacement */

export async function runClaudeHook() {
  const seconds = Number(process.env.BRANCHYARD_HOOK_SECONDS) || PATIENCE_SECONDS;
  const signal = AbortSignal.timeout(1000 * seconds);
  const { denial, note } = await judge(signal).catch((error) => ({
    note: signal.aborted
      ? `It took longer than ${seconds} s, as the first look at a repository may.`
      : error.message,
  }));
  const hookSpecificOutput = {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: denial,
  };
  if (denial) console.log(JSON.stringify({ hookSpecificOutput }));
  else if (note)
    console.log(JSON.stringify({ systemMessage: `Branchyard let this edit through unchecked. ${note}` }));
}

/** @param {AbortSignal} signal */
async function judge(signal) {
  const {
    cwd = ".",
    tool_name: tool,
    tool_input: input,
  } = parse(process.stdin.isTTY ? "" : await readAll(process.stdin));
  if (!["Edit", "MultiEdit", "Write"].includes(tool)) return {};
  if (typeof input?.file_path !== "string") return { note: "The hook's input names no file_path." };
  const file = realPathOf(resolve(cwd, input.file_path));
  const [worktree, home] = [worktreeAround(dirname(file)), worktreeAround(resolve(cwd))];
  if (
    !worktree ||
    (home && home.commonDir !== worktree.commonDir) ||
    file.startsWith(`${worktree.commonDir}/`)
  )
    return { note: `${file} is outside the repository.` };
  const size = Math.max(statSync(file, { throwIfNoEntry: false })?.size ?? 0, input.content?.length ?? 0);
  if (size > FILE_BYTES_MAX) return { note: `${file} is larger than 8 MiB.` };
  const text =
    tool === "Write"
      ? input.content
      : edited(existsSync(file) ? readFileSync(file, "utf8") : "", input.edits ?? [input]);
  // Claude Code refuses such an edit itself.
  if (typeof text !== "string") return {};
  return ask(
    worktree.commonDir,
    { kind: "edit", root: worktree.root, file, text },
    { signal, mayStart: true },
  );
}

/** @param {string} text */
function parse(text) {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new Error(
      "The hook's input is not JSON. Claude Code calls this command, and branchyard init sets that up.",
    );
  }
}

/**
 * Returns the text after the replacements, or `undefined` if one finds nothing. Claude Code writes its strings with
 * line feeds, whatever the file has.
 * @param {string} original
 * @param {readonly Replacement[]} replacements
 */
function edited(original, replacements) {
  let text = original;
  for (const { old_string: old = "", new_string: fresh = "", replace_all: isAll } of replacements) {
    const hasReturns = text.includes("\r\n") && !(old.includes("\n") && text.includes(old));
    const [from, to] = [old, fresh].map((part) => (hasReturns ? part.replace(/\r?\n/g, "\r\n") : part));
    if (!text.includes(from) || (!from && text)) return undefined;
    text = isAll ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  }
  return text;
}
