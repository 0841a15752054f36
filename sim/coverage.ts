import { FAULTS } from "./runtime/faults.ts";

/** A smaller batch may miss something by chance, so nothing is asked of it. */
const SEEDS_MIN = 300;
/** An effect that is rarer than this may escape a crash by chance. */
const SEEDS_WITH_EFFECT_MIN = 1500;

const REQUIRED = [
  ...[
    ...new Set(Object.values(FAULTS).flat()),
    "crash of everything",
    "alarm repeated",
    "outage of git",
    "outage of chat",
  ].map((fault) => `fault: ${fault}`),
];

const AT_EFFECT = /^(effect|crash before|crash after): /;

export class Coverage {
  seeds = 0;
  readonly #counts = new Map<string, { times: number; seeds: number }>();

  constructor(private readonly reaches: readonly string[]) {}

  add(reached: ReadonlyMap<string, number>): void {
    this.seeds++;
    for (const [kind, times] of reached) {
      const count = this.#counts.get(kind) ?? { times: 0, seeds: 0 };
      this.#counts.set(kind, { times: count.times + times, seeds: count.seeds + 1 });
    }
  }

  gaps(): string[] {
    if (this.seeds < SEEDS_MIN) return [];
    return [...REQUIRED, ...this.reaches, ...this.#effects(SEEDS_WITH_EFFECT_MIN).flatMap(crashesAt)].filter(
      (kind) => !this.#counts.has(kind),
    );
  }

  table(): string {
    const rows = [...this.#counts]
      .filter(([kind]) => !AT_EFFECT.test(kind))
      .map(([kind, { times }]) => `${kind.padEnd(40)}${String(times).padStart(8)}`);
    const effects = this.#effects(1);
    const spared = effects.filter((effect) => !crashesAt(effect).every((kind) => this.#counts.has(kind)));
    const crashed = `${effects.length - spared.length} of ${effects.length} kinds of effect had a crash before and a crash after.`;
    return [...rows.sort(), crashed].join("\n");
  }

  /** Those that occurred in at least this many storms. */
  #effects(seedsMin: number): string[] {
    return [...this.#counts].flatMap(([kind, { seeds }]) =>
      kind.startsWith("effect: ") && seeds >= seedsMin ? kind.replace(AT_EFFECT, "") : [],
    );
  }
}

function crashesAt(effect: string): string[] {
  return [`crash before: ${effect}`, `crash after: ${effect}`];
}
