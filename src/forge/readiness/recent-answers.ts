/**
 * Keeps a forge's answers for a short time. A finished check changes nothing that could be asked about for free, so
 * without a webhook only an answer's age says that it may be out of date.
 */
import { KIB } from "../../limits.ts";
import { batches } from "../../util/collections.ts";
import { logFailure } from "../../util/log.ts";
import { internalError, isProblem } from "../../util/problem.ts";
import { withTimeout } from "../../util/timeout.ts";

export const FORGE_ANSWER_AGE_MS_MAX = 60_000;
/** Together they stay within the 50 requests that Cloudflare's free plan allows an invocation. */
const BATCHES_AT_ONCE = 4;
/** A row of storage holds 2 MB, and a character takes up to three bytes. More than this is kept only in memory. */
const STORED_CHARACTERS_MAX = 600 * KIB;
const LATE = "The forge has not answered yet. Ask again in a moment.";

/** The forge's answer, or the reason why there is none. */
export type AnswerOrReason<Answer> = { readonly answer: Answer } | { readonly why: string };

interface Entry<Answer> {
  readonly askedMs: number;
  outcome?: AnswerOrReason<Answer>;
  /** Ends once there is an outcome. */
  settled?: Promise<unknown>;
}

export interface AnswerPorts {
  now(): number;
  /** Reads and writes the text in which the answers outlast this object's memory. */
  load(): string | undefined;
  save(text: string): void;
}

export interface Inquiry<Question, Answer> {
  readonly questions: readonly Question[];
  readonly batchSize: number;
  /** How long after a question was sent its answer is still waited for. One that comes later serves the next call. */
  readonly waitMs: number;
  keyOf(question: Question): string;
  /** Returns the answers in the order of `batch`. */
  ask(batch: Question[]): Promise<Answer[]>;
}

export class RecentAnswers<Answer> {
  #loaded: Map<string, Entry<Answer>> | undefined;

  constructor(private readonly ports: AnswerPorts) {}

  /** Asks only what has no recent answer, and is not being asked already. It never throws. */
  async lookUp<Question>(inquiry: Inquiry<Question, Answer>): Promise<AnswerOrReason<Answer>[]> {
    const { questions, keyOf, waitMs } = inquiry;
    const nowMs = this.ports.now();
    for (const [key, { askedMs, outcome }] of this.#entries)
      if (askedMs <= nowMs - FORGE_ANSWER_AGE_MS_MAX || (outcome && "why" in outcome))
        this.#entries.delete(key);
    const fresh: [Question, Entry<Answer>][] = [];
    const entries = questions.map((question) => {
      const key = keyOf(question);
      const entry = this.#entries.get(key) ?? { askedMs: nowMs };
      if (!this.#entries.has(key)) fresh.push([question, entry]);
      this.#entries.set(key, entry);
      return entry;
    });
    if (fresh.length > 0) {
      const settled = this.#askAll(inquiry, fresh);
      for (const [, entry] of fresh) entry.settled = settled;
    }
    const open = entries.filter(({ outcome }) => !outcome);
    const leftMs = Math.max(...open.map(({ askedMs }) => askedMs)) + waitMs - nowMs;
    if (leftMs > 0) await withTimeout(leftMs, Promise.all(open.map(({ settled }) => settled)));
    return entries.map(({ outcome }) => outcome ?? { why: LATE });
  }

  /** Drops the answers whose keys pass the test, and also those that are still on their way. */
  drop(test: (key: string) => boolean): void {
    const keys = [...this.#entries.keys()].filter(test);
    for (const key of keys) this.#entries.delete(key);
    if (keys.length > 0) this.#save();
  }

  /** After one failure nothing more is sent, since the rest would fail likewise. */
  async #askAll<Question>(
    { batchSize, ask }: Inquiry<Question, Answer>,
    fresh: readonly [Question, Entry<Answer>][],
  ): Promise<void> {
    const waiting = [...batches(fresh, batchSize)];
    const askInTurn = async (): Promise<void> => {
      for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
        try {
          const answers = await ask(batch.map(([question]) => question));
          for (const [index, [, entry]] of batch.entries()) entry.outcome = { answer: answers[index] };
        } catch (error) {
          if (!isProblem(error)) logFailure("readiness", error);
          const why = (isProblem(error) ? error : internalError()).message;
          for (const [, entry] of [batch, ...waiting.splice(0)].flat()) entry.outcome = { why };
        }
      }
    };
    await Promise.all(Array.from({ length: BATCHES_AT_ONCE }, askInTurn));
    const kept = new Set(this.#entries.values());
    if (fresh.some(([, entry]) => kept.has(entry) && entry.outcome && "answer" in entry.outcome))
      this.#save();
  }

  get #entries(): Map<string, Entry<Answer>> {
    this.#loaded ??= new Map(JSON.parse(this.ports.load() ?? "[]"));
    return this.#loaded;
  }

  #save(): void {
    const answered = [...this.#entries].flatMap(([key, { askedMs, outcome }]) =>
      outcome && "answer" in outcome ? [[key, { askedMs, outcome }]] : [],
    );
    const text = JSON.stringify(answered);
    this.ports.save(text.length > STORED_CHARACTERS_MAX ? "[]" : text);
  }
}
