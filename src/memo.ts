/**
 * Results remembered by what they were computed from. A key names every input, mostly by object id,
 * so an entry is never out of date and losing one costs only time.
 */
export interface Memo {
  /** The value stored under `key`, or else `compute()`, stored. Values are JSON, and never changed. */
  remember<Value>(key: string, compute: () => Value): Value;
}
