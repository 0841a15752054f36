/** Returns the words of a text as a set, which keeps long lists of names compact in the source. */
export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
