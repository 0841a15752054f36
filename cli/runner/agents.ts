/** How each agent is started. Every one reads its prompt on standard input. */
import { existsSync, readFileSync } from "node:fs";

export interface Ended {
  readonly exitCode: number;
  /** The agent's final message, as plain text. */
  readonly output: string;
}

export interface Agent {
  /** `messageFile` lies outside the checkout. */
  command(messageFile: string): readonly string[];
  /** Picks the final message out of what it printed. */
  read?(printed: Ended, messageFile: string): Ended;
}

const PRESETS: Readonly<Record<string, Agent>> = {
  claude: {
    command: () => ["claude", "--print", "--permission-mode", "acceptEdits", "--output-format", "json"],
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
    command: (file) => [
      "codex",
      "exec",
      "--sandbox",
      "workspace-write",
      "--color",
      "never",
      "--output-last-message",
      file,
    ],
    read: (printed, file) =>
      existsSync(file) ? { ...printed, output: readFileSync(file, "utf8") } : printed,
  },
  opencode: { command: () => ["opencode", "run", "--agent", "build"] },
};

export const AGENT_NAMES = Object.keys(PRESETS);

/** `extra` follows the preset's own arguments. */
export function presetAgent(name: string, extra: readonly string[]): Agent {
  const preset = PRESETS[name];
  return { ...preset, command: (file) => [...preset.command(file), ...extra] };
}

/** A command line of the user's own. No text from a card is ever part of it. */
export function shellCommand(line: string): readonly string[] {
  return ["sh", "-c", line];
}
