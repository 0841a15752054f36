/** Returns the result, or `undefined` if it takes longer than `waitMs`. */
export async function withTimeout<Result>(
  waitMs: number,
  result: Promise<Result>,
): Promise<Result | undefined> {
  const { promise: timeUp, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, waitMs);
  try {
    return await Promise.race([result, timeUp]);
  } finally {
    clearTimeout(timer);
  }
}
