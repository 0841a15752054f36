import { Lru } from "../cache/lru.ts";

const MINUTE_MS = 60_000;
const KEYS_KEPT = 10_000;

/** An in-memory token bucket for each key. A bucket holds one minute's allowance, and refills evenly. */
export class RateLimiter {
  readonly #fullAtMs = new Lru<string, number>(KEYS_KEPT);

  /** Returns how long `key` must wait for its next token, or 0 if it has one now. A `perMinute` of 0 sets no limit. */
  waitMs(key: string, perMinute: number, nowMs: number): number {
    if (perMinute === 0) return 0;
    return Math.max(0, Math.floor(this.#afterTaking(key, perMinute, nowMs) - nowMs - MINUTE_MS));
  }

  /** Takes a token and returns 0. If the bucket is empty, it takes nothing and returns how long to wait. */
  take(key: string, perMinute: number, nowMs: number): number {
    const waitMs = this.waitMs(key, perMinute, nowMs);
    if (perMinute > 0 && waitMs === 0) this.#fullAtMs.set(key, this.#afterTaking(key, perMinute, nowMs), 1);
    return waitMs;
  }

  #afterTaking(key: string, perMinute: number, nowMs: number): number {
    return Math.max(this.#fullAtMs.get(key) ?? 0, nowMs) + MINUTE_MS / perMinute;
  }
}
