/** Small pieces of wording, for errors, reports, pages and the terminal alike. */

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** Lists up to `most` items: `a, b, c`, or `a, b, c and 4 more`. */
export function firstFew(items: readonly string[], most: number, separator = ", "): string {
  const rest = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(separator) + rest;
}

/** Escapes control characters, line ends and the characters that change the direction of text. */
export function printable(value: string): string {
  return value.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu, escaped);
}

/** Writes every UTF-16 code unit as a `\u` escape, as in JSON. */
export function escaped(text: string): string {
  return text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Quotes a word for a POSIX shell, unless it is safe as it is. */
export function shellWord(word: string): string {
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Cuts text after `most` UTF-16 code units, and marks the cut with an ellipsis. */
export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** Wraps one line in a Markdown code span, whatever characters it holds. */
export function codeSpan(line: string): string {
  const ticks = ticksAround(line, 1);
  const padding = ticks.length > 1 || /^ | $/.test(line) ? " " : "";
  return ticks + padding + (line || " ") + padding + ticks;
}

/** Returns a run of backticks that is longer than any in `text`, and at least `least` long. */
export function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** Words what is known of a cost, as in "$0.42, 1,200 tokens in, 300 out". */
export function describeUsage(
  usage: Readonly<Record<"usd" | "inputTokens" | "outputTokens", number | null>>,
): string {
  const { usd, inputTokens, outputTokens } = usage;
  const tokens = [
    inputTokens !== null && `${count(inputTokens, "token")} in`,
    outputTokens !== null && `${outputTokens.toLocaleString("en")} out`,
  ];
  return [usd === null ? "cost not known" : dollars(usd), ...tokens].filter(Boolean).join(", ");
}
