/** How each agent is started. Every one reads its prompt on standard input. */
import { existsSync, readFileSync } from "node:fs";
import type { Claim } from "../../src/runs/view.ts";

/** In mode `plan`, an agent must only read. */
type Mode = Claim["mode"];

export interface Ended {
  readonly exitCode: number;
  /** The agent's final message, as plain text. */
  readonly output: string;
}

export interface Agent {
  /** `messageFile` lies outside the checkout. */
  command(messageFile: string, mode: Mode): readonly string[];
  /** More variables for its environment. */
  env?(mode: Mode): NodeJS.ProcessEnv;
  /** Picks the final message out of what it printed. */
  read?(printed: Ended, messageFile: string): Ended;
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
    // Its plan agent may still use the shell.
    env: (mode) =>
      mode === "plan" ? { OPENCODE_PERMISSION: JSON.stringify({ bash: "deny", edit: "deny" }) } : {},
  },
};

export const AGENT_NAMES = Object.keys(PRESETS);

/** `extra` follows the preset's own arguments. */
export function presetAgent(name: string, extra: readonly string[]): Agent {
  const preset = PRESETS[name];
  return { ...preset, command: (file, mode) => [...preset.command(file, mode), ...extra] };
}

/** A command line of the user's own. No text from a card is ever part of it. */
export function shellCommand(line: string): readonly string[] {
  return ["sh", "-c", line];
}
