/** How each coding agent is started. All of them read their prompt on standard input. */
import { existsSync, readFileSync } from "node:fs";
import type { Claim } from "../../client/generated/index.js";

/** In mode `plan`, an agent must only read. */
type Mode = Claim["mode"];

export interface AgentResult {
  readonly exitCode: number;
  /** The agent's final message, as plain text. */
  readonly output: string;
}

export interface Agent {
  /** Returns the program and its arguments. `messageFile` is a path outside the checkout, for the final message. */
  command(messageFile: string, mode: Mode): readonly string[];
  /** Returns extra environment variables. */
  env?(mode: Mode): NodeJS.ProcessEnv;
  /** Extracts the final message from the agent's output. Default: all of its standard output. */
  read?(printed: AgentResult, messageFile: string): AgentResult;
}

const PRESETS: Readonly<Record<string, Agent>> = {
  claude: {
    command: (_, mode) => [
      "claude",
      "--print",
      "--permission-mode",
      mode === "plan" ? "plan" : "acceptEdits",
      "--output-format",
      "json",
    ],
    read(printed) {
      try {
        const { result, is_error: failed, subtype } = [JSON.parse(printed.output)].flat().at(-1);
        return { exitCode: printed.exitCode || Number(!!failed), output: String(result ?? subtype ?? "") };
      } catch {
        return printed;
      }
    },
  },
  codex: {
    command: (file, mode) => [
      "codex",
      "exec",
      "--sandbox",
      mode === "plan" ? "read-only" : "workspace-write",
      "--color",
      "never",
      "--output-last-message",
      file,
    ],
    read: (printed, file) =>
      existsSync(file) ? { ...printed, output: readFileSync(file, "utf8") } : printed,
  },
  opencode: {
    command: (_, mode) => ["opencode", "run", "--agent", mode === "plan" ? "plan" : "build"],
    // OpenCode's plan agent may still use the shell unless that is denied.
    env: (mode) =>
      mode === "plan" ? { OPENCODE_PERMISSION: JSON.stringify({ bash: "deny", edit: "deny" }) } : {},
  },
};

export const AGENT_NAMES = Object.keys(PRESETS);

/** Returns a preset agent, with `extra` after the preset's own arguments. */
export function presetAgent(name: string, extra: readonly string[]): Agent {
  const preset = PRESETS[name];
  return { ...preset, command: (file, mode) => [...preset.command(file, mode), ...extra] };
}

/** Wraps a command line that the user gave. No text from a card is ever part of it. */
export function shellCommand(line: string): readonly string[] {
  return ["sh", "-c", line];
}
