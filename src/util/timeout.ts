/** Returns the result, or `undefined` if it takes longer than `waitMs`. */
export function withTimeout<Result>(waitMs: number, result: Promise<Result>): Promise<Result | undefined> {
  const timeUp = (signal: AbortSignal) =>
    new Promise<undefined>((resolve) => {
      signal.onabort = () => resolve(undefined);
    });
  return withDeadline(waitMs, (signal) => Promise.race([result, timeUp(signal)]));
}

/**
 * Runs `work` with a signal that aborts after `limitMs`. The timer of `AbortSignal.timeout` would run on after the
 * work has ended, and an object with a pending timer cannot hibernate, and is billed.
 */
export async function withDeadline<Result>(
  limitMs: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), limitMs);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
  }
}
