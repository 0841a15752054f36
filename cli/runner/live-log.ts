/** Sends a run's output to the service as it comes, within a bound and with secrets masked. */

import { stripVTControlCharacters } from "node:util";
import { KIB } from "../../src/limits.ts";
import { masked } from "../../src/util/secrets.ts";
import { count, shortened } from "../../src/util/wording.ts";

const SEND_EVERY_MS = 300;
/** The most that waits to be sent. Of an agent that writes faster, the end of each stretch is kept. */
const WAITING_CHARACTERS_MAX = 128 * KIB;
const LINE_CHARACTERS_MAX = 8 * KIB;
const SECRET_NAME = /TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|(^|_)(KEY|PAT|AUTH)$|API_?KEY/i;

/** Returns the values of this process's variables that are named like secrets, and the passwords in those that are URLs. */
export function secretsOfEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) => [
    ...(SECRET_NAME.test(name) ? value.split("\n").map((line) => line.trim()) : []),
    ...(/:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.slice(1) ?? []),
  ]);
}

export class LiveLog {
  #waiting: string[] = [];
  #characters = 0;
  #linesLeftOut = 0;
  #isInKey = false;
  /** What was last sent, until the service has confirmed it. */
  #unconfirmed = "";
  #offset = 0;
  #isRefused = false;
  #sending: Promise<void> | undefined;
  readonly #timer = setInterval(() => this.#flush(), SEND_EVERY_MS);

  /** `send` says whether the service took the text, refused it, or could not be reached. */
  constructor(
    private readonly secrets: readonly string[],
    private readonly send: (offset: number, text: string) => Promise<"ok" | "refused" | "unreachable">,
  ) {}

  write(text: string): void {
    for (const line of text.split("\n")) {
      // A private key is hidden line by line, since its start may be sent before its end is written.
      const isKeyLine = this.#isInKey && /^\s*[\w+/=]+\s*$/.test(line);
      this.#isInKey = isKeyLine || /PRIVATE KEY-----\s*$/.test(line);
      // The line is cut after masking, so that no secret is cut in two.
      const kept =
        line.length > LINE_CHARACTERS_MAX ? this.#readable(line.slice(0, 2 * LINE_CHARACTERS_MAX)) : line;
      this.#waiting.push(isKeyLine ? "***" : shortened(kept, LINE_CHARACTERS_MAX));
      this.#characters += Math.min(line.length, LINE_CHARACTERS_MAX) + 1;
      if (this.#characters > WAITING_CHARACTERS_MAX) this.#dropOlderHalf();
    }
  }

  /** Sends the rest. A service that cannot be reached loses it, and the run's report is sent all the same. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#sending;
    if (this.#unconfirmed) await this.#flush();
    if (!this.#unconfirmed) await this.#flush();
  }

  #dropOlderHalf(): void {
    this.#linesLeftOut += this.#waiting.splice(0, this.#waiting.length >> 1).length;
    this.#characters = this.#waiting.reduce((sum, { length }) => sum + length + 1, 0);
  }

  #flush(): Promise<void> {
    this.#sending ??= this.#sendOnce().finally(() => {
      this.#sending = undefined;
    });
    return this.#sending;
  }

  async #sendOnce(): Promise<void> {
    if (!this.#unconfirmed && this.#waiting.length > 0) {
      const gap =
        this.#linesLeftOut > 0
          ? `[${count(this.#linesLeftOut, "line")} came too fast, and were left out.]\n`
          : "";
      this.#unconfirmed = `${gap}${this.#readable(this.#waiting.join("\n"))}\n`;
      [this.#waiting, this.#characters, this.#linesLeftOut] = [[], 0, 0];
    }
    if (!this.#unconfirmed || this.#isRefused) return;
    const result = await this.send(this.#offset, this.#unconfirmed);
    // A service of an earlier release takes no logs.
    this.#isRefused = result === "refused";
    if (result !== "ok") return;
    this.#offset += this.#unconfirmed.length;
    this.#unconfirmed = "";
  }

  /** Of a line that a progress bar has written over, only the last state is kept. */
  #readable(text: string): string {
    return masked(
      stripVTControlCharacters(text)
        .split("\n")
        .map((line) => line.trimEnd().split("\r").at(-1))
        .join("\n"),
      this.secrets,
    );
  }
}
