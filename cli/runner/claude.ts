/** How Claude Code is started, and how its result is read. */

import { z } from "zod";
import type { Claim } from "../../client/generated/index.js";
import type { Usage } from "../../src/runs/usage.ts";
import type { ProcessResult } from "./process.ts";
import type { Transcript } from "./transcript.ts";
import { Figure, stepOf, toolOutputOf, totalOf } from "./transcript.ts";

const REFUSALS_NAMED_MAX = 10;
const REFUSAL_CHARACTERS_MAX = 120;

/** How projects commonly run their checks. With `--print` nobody can approve a command, so each needs a rule. */
const CHECK_COMMANDS = [
  ...["npm", "pnpm", "yarn", "bun"].flatMap((tool) => [`${tool} test`, `${tool} run`]),
  ...["tsc", "vitest", "jest", "eslint", "biome", "prettier"].map((tool) => `npx ${tool}`),
  ...["pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "tox", "ruff", "mypy"],
  ...["go test", "go vet", "go build", "cargo test", "cargo check", "cargo clippy", "cargo build"],
  ...["make", "mvn test", "mvn verify", "./gradlew", "dotnet test", "dotnet build", "bundle exec rspec"],
  ...["git status", "git diff", "git log", "git show"],
];
const LOOKS_LIKE_A_CHECK = /(?<!la)test|lint|check(?!out)|\b(tsc|jest|mocha|rspec|tox|mypy|make|ci)\b/i;
/** Programs that check nothing, even if they are given a test's file. */
const NO_CHECK =
  /^(git|gh|cd|ls|cat|head|tail|wc|grep|rg|find|sed|awk|diff|echo|mkdir|touch|cp|mv|rm|chmod|curl|test|(npm|pnpm|yarn|bun|pip3?|uv|cargo|go) (i|install|add|get))(\s|$)/;
/** A here-document or a quotation, whose words are not commands. A script given to `-c` is not taken for one. */
const QUOTED = /<<-?\s*['"]?(\w+)[\s\S]*?\n\s*\1\b|(-c\s+)?("(?:\\.|[^"\\])*"|'[^']*')/g;

/** The fields that are read of the `result` message. A failed one has `errors` in place of `result`. */
interface ResultMessage {
  readonly subtype?: string;
  readonly is_error?: boolean;
  readonly result?: string;
  readonly errors?: readonly string[];
  readonly permission_denials?: readonly {
    readonly tool_name: string;
    readonly tool_input?: { readonly command?: string; readonly file_path?: string };
  }[];
}

/** `extra` are the user's own arguments. A list of tools among them replaces the preset's. */
export function claudeCommand(mode: Claim["mode"], extra: readonly string[]): string[] {
  const listsTools = mode === "plan" || extra.some((argument) => /^--allowed-?tools\b/i.test(argument));
  const rules = CHECK_COMMANDS.map((command) => `Bash(${command}:*)`).join(",");
  return [
    "claude",
    ...(listsTools ? [] : ["--allowedTools", rules]),
    "--print",
    "--permission-mode",
    mode === "plan" ? "plan" : "acceptEdits",
    "--output-format",
    "stream-json",
    "--verbose",
  ];
}

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default("") }))]).optional(),
});
const Turn = z.object({
  type: z.enum(["assistant", "user"]),
  message: z.object({ content: z.array(Block) }),
});
const Cost = z.object({
  total_cost_usd: Figure,
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: Figure,
        outputTokens: Figure,
        cacheReadInputTokens: Figure,
        cacheCreationInputTokens: Figure,
      }),
    )
    .default({}),
  usage: z
    .object({
      input_tokens: Figure,
      output_tokens: Figure,
      cache_read_input_tokens: Figure,
      cache_creation_input_tokens: Figure,
    })
    .optional(),
});

export class ClaudeTranscript implements Transcript {
  #result: ResultMessage | undefined;

  constructor(private readonly mode: Claim["mode"]) {}

  /** With `--output-format json` among the user's arguments, all the messages come as one list. */
  read(given: unknown): string | undefined {
    const event = Object([given].flat().at(-1));
    if (event.type === "result" || "result" in event) this.#result = event;
    return Turn.safeParse(event)
      .data?.message.content.flatMap(({ type, text, name, input, content = "" }) => {
        if (type === "tool_use") return stepOf(name ?? "tool", input);
        if (type !== "tool_result") return text ?? [];
        return toolOutputOf(
          typeof content === "string" ? content : content.map((part) => part.text).join("\n"),
        );
      })
      .join("\n");
  }

  conclude(printed: ProcessResult): ReturnType<Transcript["conclude"]> {
    if (this.#result)
      return { ...readClaudeResult(printed, this.#result, this.mode), usage: usageOf(this.#result) };
    return { ...printed, stdout: printed.stdout.replace(/^\{.*\n?/gm, "") };
  }
}

/** `modelUsage` covers subagents too, and `usage` does not. */
function usageOf(result: unknown): Usage {
  const { total_cost_usd: usd = null, modelUsage = {}, usage } = Cost.safeParse(result).data ?? {};
  const models = Object.values(modelUsage);
  const inputs = models.flatMap((each) => [
    each.inputTokens,
    each.cacheReadInputTokens,
    each.cacheCreationInputTokens,
  ]);
  return {
    usd,
    inputTokens:
      totalOf(...inputs) ??
      totalOf(usage?.input_tokens, usage?.cache_read_input_tokens, usage?.cache_creation_input_tokens),
    outputTokens: totalOf(...models.map((each) => each.outputTokens)) ?? totalOf(usage?.output_tokens),
  };
}

export function readClaudeResult(
  printed: ProcessResult,
  message: ResultMessage,
  mode: Claim["mode"],
): ProcessResult {
  const { subtype = "success", result = "", errors = [], permission_denials: denials = [] } = message;
  const failed = !!message.is_error || subtype !== "success";
  // Refusals are what plan mode is for, and a plan must hold nothing but the plan.
  const refused = (mode === "plan" ? [] : denials).map(({ tool_name: tool, tool_input: input }) => {
    const subject = (input?.command ?? input?.file_path)?.replace(/\s+/g, " ");
    return {
      name: subject ? `${tool}(${subject.slice(0, REFUSAL_CHARACTERS_MAX)})` : tool,
      isCheck: runsCheck(input?.command ?? ""),
    };
  });
  const names = [...new Set(refused.map(({ name }) => name))].slice(0, REFUSALS_NAMED_MAX);
  const check = refused.find(({ isCheck }) => isCheck);
  const parts = [
    names.length > 0 && `Claude Code was not allowed to use: ${names.join(", ")}.`,
    result,
    failed && (errors.length > 0 || !result) && `Claude Code ended with ${[subtype, ...errors].join(": ")}`,
    !failed &&
      check &&
      `The work may be untested, since Claude Code was refused ${check.name}. Allow that with -- --allowedTools.`,
  ];
  return {
    ...printed,
    exitCode: printed.exitCode || Number(failed || !!check),
    stdout: parts.filter(Boolean).join("\n\n"),
    endsOnStdout: failed || !!check || printed.endsOnStdout,
  };
}

function runsCheck(line: string): boolean {
  return line
    .replace(QUOTED, (quoted, _, script) => (script ? quoted : ""))
    .split(/[;&|\n]/)
    .some((command) => LOOKS_LIKE_A_CHECK.test(command) && !NO_CHECK.test(command.trim()));
}
