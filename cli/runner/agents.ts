import type { Claim } from "../../client/generated/index.js";
import type { Usage } from "../../src/runs/usage.ts";
import { ClaudeTranscript, claudeCommand } from "./claude.ts";
import { CodexTranscript } from "./codex.ts";
import { OpencodeTranscript } from "./opencode.ts";
import type { Transcript } from "./transcript.ts";

/** In mode `plan`, an agent must only read. */
type Mode = Claim["mode"];

export interface AgentResult {
  readonly exitCode: number;
  /** The agent's final message, as plain text. */
  readonly output: string;
  readonly usage?: Usage;
}

export interface Agent {
  /** Returns the program and its arguments. `messageFile` is a path outside the checkout, for the final message. */
  command(messageFile: string, mode: Mode): readonly string[];
  /** Returns extra environment variables. */
  env?(mode: Mode): NodeJS.ProcessEnv;
  /** For an agent that prints its events as lines of JSON. */
  transcript?(messageFile: string, mode: Mode): Transcript;
}

/** A preset's command also sees the user's own arguments, which are added after it. */
interface Preset extends Omit<Agent, "command"> {
  command(messageFile: string, mode: Mode, extra: readonly string[]): readonly string[];
}

const PRESETS: Readonly<Record<string, Preset>> = {
  claude: {
    command: (_, mode, extra) => claudeCommand(mode, extra),
    transcript: (_, mode) => new ClaudeTranscript(mode),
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
      "--json",
    ],
    transcript: (file) => new CodexTranscript(file),
  },
  opencode: {
    command: (_, mode) => [
      "opencode",
      "run",
      "--agent",
      mode === "plan" ? "plan" : "build",
      "--format",
      "json",
    ],
    transcript: () => new OpencodeTranscript(),
    // OpenCode's plan agent may still use the shell unless that is denied.
    env: (mode) =>
      mode === "plan" ? { OPENCODE_PERMISSION: JSON.stringify({ bash: "deny", edit: "deny" }) } : {},
  },
};

export const AGENT_NAMES = Object.keys(PRESETS);

/** Returns a preset agent, with `extra` after the preset's own arguments. */
export function presetAgent(name: string, extra: readonly string[]): Agent {
  const preset = PRESETS[name];
  return { ...preset, command: (file, mode) => [...preset.command(file, mode, extra), ...extra] };
}

/** Wraps a command line that the user gave. No text from a card is ever part of it. */
export function shellCommand(line: string): readonly string[] {
  return ["sh", "-c", line];
}
