#!/usr/bin/env node
// The entry point of the command. It runs `main.ts` in this process, so that signals reach the service directly.
if (process.argv.slice(2).join(" ") === "hook claude") {
  // An agent waits for the hook before every edit, so the hook loads nothing else.
  const { runClaudeHook } = await import("./background/claude-hook.js");
  await runClaudeHook();
} else {
  await import("./build/command.js");
}

export {};
