import type { Clash } from "./clash.ts";

/**
 * What the searches of one merge have found, by their positions. A task that must wait for a fetch keeps this for its next
 * try. There may be thousands, and nearly all find nothing, so one of those takes only a bit.
 */
export class FinishedSearches {
  readonly #bits: number[] = [];
  readonly #found = new Map<number, Clash[]>();

  get(position: number): Clash[] | undefined {
    const isFinished = this.#bits[position >> 4] & (1 << (position & 15));
    return isFinished ? (this.#found.get(position) ?? []) : undefined;
  }

  set(position: number, clashes: Clash[]): void {
    this.#bits[position >> 4] |= 1 << (position & 15);
    if (clashes.length > 0) this.#found.set(position, clashes);
  }
}
