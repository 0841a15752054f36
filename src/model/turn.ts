/** One turn of a model with tools, bounded in time, steps and spend. It never throws. */
import { type ModelMessage, stepCountIs, streamText, tool } from "ai";
import type { z } from "zod";
import { redact, redactProse } from "../util/outbound.ts";
import type { ModelChoice, TokenUsage } from "./choice.ts";
import { connectModel } from "./providers.ts";

const STEPS_MAX = 8;
/**
 * The limit covers hidden reasoning too, but a small model refuses one that is large enough for that. So unless the
 * settings name a limit, the second is used only when a model has run out of the first.
 */
const OUTPUT_TOKENS_MAX = { usual: 2048, reasoning: 25_000 };
const CHARACTERS_IN_A_TOKEN = 4;
const ERROR_CHARACTERS_MAX = 300;

export interface ModelTool<Input = never> {
  readonly description: string;
  readonly input: z.ZodType;
  run(input: Input): Promise<string>;
}

export interface TurnRequest {
  readonly model: ModelChoice;
  readonly workersAi?: Ai;
  readonly system: string;
  readonly messages: readonly { readonly role: "user" | "assistant"; readonly content: string }[];
  /** If the model calls any other tool, it gets an error in reply. */
  readonly tools: Readonly<Record<string, ModelTool>>;
  /** After `turnMs` the turn is cancelled, and has `graceMs` more to return its partial reply. */
  readonly time: { readonly turnMs: number; readonly graceMs: number };
  /** Records the tokens of one step. Returns whether the budget allows another step. */
  spend(tokens: TokenUsage): boolean;
}

export type TurnResult = { readonly reply: string } | { readonly error: string };

export async function takeTurn(request: TurnRequest): Promise<TurnResult> {
  const { turnMs, graceMs } = request.time;
  const turn = new Turn(request);
  const cancel = new AbortController();
  const timers = [setTimeout(() => cancel.abort(), turnMs)];
  const givenUp = new Promise<void>((resolve) => timers.push(setTimeout(resolve, turnMs + graceMs)));
  const failure = await Promise.race([turn.run(cancel.signal), givenUp]).then(
    () => undefined,
    (error) => describeError(error, request.model),
  );
  for (const timer of timers) clearTimeout(timer);
  const timedOut = cancel.signal.aborted;
  cancel.abort();
  turn.recordOpenStep(failure !== undefined && !timedOut);
  const reply = redactProse(turn.text, [request.model.apiKey]);
  if (timedOut) return wholeLines(reply, `The model did not answer in ${turnMs / 1000} s.`);
  if (failure) return { error: failure };
  if (turn.finishReason === "stop") return { reply };
  if (turn.finishReason === "length")
    return wholeLines(
      reply,
      `The model used up its ${turn.outputTokensMax.toLocaleString("en")} tokens before it had a line. Its reasoning counts too, so raise model.maxOutputTokens.`,
    );
  return {
    error:
      turn.finishReason === "tool-calls"
        ? "The model ran out of steps or budget before it replied."
        : "The model's answer was cut short.",
  };
}

class Turn {
  /** The text of the latest step only: what a model says before it calls a tool is not its reply. */
  text = "";
  finishReason: string | undefined;
  outputTokensMax: number;
  /** Roughly how much has been sent, to estimate the tokens of a step for which the provider reports none. */
  #sentCharacters: number;
  #steps = 0;
  #stepIsOpen = true;
  #withinBudget = true;

  constructor(private readonly request: TurnRequest) {
    this.#sentCharacters = JSON.stringify([request.system, request.messages]).length;
    this.outputTokensMax = request.model.maxOutputTokens ?? OUTPUT_TOKENS_MAX.usual;
  }

  async run(abortSignal: AbortSignal): Promise<void> {
    await this.#ask(abortSignal);
    const ranOut = this.finishReason === "length" && !wholeLinesOf(this.text).trim();
    const mayGoOn = this.#withinBudget && this.#steps < STEPS_MAX && !abortSignal.aborted;
    if (!ranOut || !mayGoOn || this.request.model.maxOutputTokens) return;
    this.outputTokensMax = OUTPUT_TOKENS_MAX.reasoning;
    await this.#ask(abortSignal);
  }

  async #ask(abortSignal: AbortSignal): Promise<void> {
    const { model, workersAi, system, messages, tools } = this.request;
    const { fullStream } = streamText({
      model: connectModel(model, workersAi),
      system,
      messages: [...messages] as ModelMessage[],
      tools: Object.fromEntries(Object.entries(tools).map(([name, each]) => [name, this.#toSdkTool(each)])),
      stopWhen: [stepCountIs(STEPS_MAX - this.#steps), () => !this.#withinBudget],
      maxOutputTokens: this.outputTokensMax,
      maxRetries: 0,
      abortSignal,
      onError() {},
      onStepFinish: ({ usage, text }) => this.#recordUsage(usage.inputTokens, usage.outputTokens, text),
    });
    for await (const part of fullStream) {
      if (part.type === "error") throw part.error;
      if (part.type === "text-delta") this.text += part.text;
      if (part.type === "tool-call") [this.text, this.finishReason] = ["", "tool-calls"];
      if (part.type === "start-step")
        [this.text, this.finishReason, this.#stepIsOpen] = ["", undefined, true];
      if (part.type === "finish-step")
        [this.finishReason, this.#stepIsOpen] = [this.finishReason ?? part.finishReason, false];
    }
  }

  /** Records the cost of an unfinished step. A provider bills for a cancelled step, but not for a refused one. */
  recordOpenStep(refused: boolean): void {
    if (this.#stepIsOpen && !(refused && !this.text)) this.#recordUsage(undefined, undefined, this.text);
  }

  #toSdkTool({ description, input, run }: ModelTool) {
    const execute = async (given: unknown): Promise<string> => {
      const output = await run(given as never);
      this.#sentCharacters += output.length;
      return output;
    };
    return tool({ description, inputSchema: input, execute });
  }

  #recordUsage(input: number | undefined, output: number | undefined, text: string): void {
    const guess = (characters: number): number => Math.ceil(characters / CHARACTERS_IN_A_TOKEN);
    this.#steps++;
    this.#withinBudget = this.request.spend({
      input: input ?? guess(this.#sentCharacters),
      output: output ?? guess(text.length),
    });
  }
}

/** Returns the complete lines of a reply that was cut short, or the error if there are none. */
function wholeLines(text: string, otherwise: string): TurnResult {
  const reply = wholeLinesOf(text);
  return reply.trim() ? { reply } : { error: otherwise };
}

function wholeLinesOf(text: string): string {
  return text.slice(0, text.lastIndexOf("\n") + 1);
}

/** Words a provider's error. The key is redacted, since a provider may quote a key that it refuses. */
function describeError(error: unknown, { apiKey }: ModelChoice): string {
  const { message, statusCode } = Object(error);
  const words = String(message ?? "it gave no reason");
  const safe = redact(words, [apiKey]).slice(0, ERROR_CHARACTERS_MAX);
  if (!statusCode) return `The model failed: ${safe}`;
  return `The model failed with HTTP ${statusCode}: ${safe.replace(/\.$/, "")}. ${remedyFor(statusCode)}.`;
}

function remedyFor(status: number): string {
  if (status === 401 || status === 403) return "Set model.apiKey to a key that may use this model";
  if (status === 402 || status === 429) return "Check the account's credit and rate limits";
  if (status >= 500) return "Try again later";
  return "Check the model's name, model.provider, model.baseUrl and model.maxOutputTokens, and that the model takes tools";
}
