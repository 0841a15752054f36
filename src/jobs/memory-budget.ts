/** Keeps the mirrors that live in one isolate within its memory: their heavy jobs take turns, and their caches too. */
import { Lru } from "../cache/lru.ts";
import { KIB, MIB } from "../limits.ts";
import { Turns } from "./turns.ts";
import type { Work } from "./work.ts";

/** A job is heavy once it has stored this much. An answer after one push stores far less, and so waits for nobody. */
const HEAVY_BYTES = 512 * KIB;
/** The weight at which a mirror's caches count as full. All the mirrors of an isolate together get this much. */
const CACHE_BYTES = 16 * MIB;
/** A mirror's caches hold up to about this many times the size of its packs. */
const CACHE_BYTES_PER_PACK_BYTE = 8;
const WAIT_MS = 50;

/** What the budget needs to know of a mirror. */
export interface MemoryUser {
  packBytes(): number;
  /** Grows with all that is stored, whether fetched or worked out. */
  storedBytes(): number;
  /** Whether a fetch is under way, which must not be kept waiting. */
  isFetching(): boolean;
  dropCaches(): void;
}

export class MemoryBudget {
  readonly #turns = new Turns();
  readonly #cached = new Lru<MemoryUser, MemoryUser>(CACHE_BYTES, (user) => user.dropCaches());

  /** Runs a job. Once it is heavy, it takes a step only when it is its turn. */
  async *inTurn<Result>(user: MemoryUser, work: Work<Result>): Work<Result> {
    const job = Symbol();
    const storedAtStart = user.storedBytes();
    try {
      for (;;) {
        if (user.storedBytes() - storedAtStart > HEAVY_BYTES && !user.isFetching())
          yield* this.#awaitTurn(job, user);
        const step = await work.next();
        this.#turns.stepped(job);
        if (step.done) return step.value;
        yield step.value;
      }
    } finally {
      this.#turns.leave(job);
      await work.return(undefined as Result);
    }
  }

  async *#awaitTurn(job: symbol, user: MemoryUser): Work {
    while (!this.#turns.ask(job)) {
      user.dropCaches();
      await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
      yield { stage: "waiting for another repository", done: 0, total: 0 };
    }
    this.makeRoomFor(user);
  }

  /** Counts a mirror's caches against the budget, and empties those of the mirrors that were used longest ago. */
  makeRoomFor(user: MemoryUser): void {
    this.#cached.set(user, user, Math.min(CACHE_BYTES, CACHE_BYTES_PER_PACK_BYTE * user.packBytes()));
  }
}
