/** Git's side band, on which one reply carries data, messages for people, and a fatal error. */
import { HOOK_CHARACTERS_MAX, KIB } from "../../limits.ts";
import { keepProblem } from "../../util/problem.ts";
import { printable } from "../../util/wording.ts";
import { encodeText } from "../bytes.ts";
import type { GitHttp } from "./http.ts";
import { type ByteStream, FLUSH, PacketReader, packet, packetText } from "./packets.ts";
import { hostRefusal, throwIfError } from "./reply.ts";

/** The first byte of a side-band packet, which says what the rest of it holds. */
const Band = { data: 1, message: 2, error: 3 } as const;

/** How much is kept of the start of what hooks print, and as much of its end. */
const PRINTED_CHARACTERS_KEPT = 16 * KIB;
/** A terminal's codes for colour and the like. */
const STYLE_CODE = /\p{Cc}\[[\d;]*[A-Za-z]/gu;

interface BandOptions {
  readonly onMessage?: (bytes: Uint8Array) => void;
  /** Whether a line outside the bands is yielded too, as a packet. A push's report may come that way. */
  readonly linesAreData?: boolean;
}

/** Yields the data of a reply. Each chunk, like each message, is valid only until the next one is asked for. */
export async function* readBands(
  http: GitHttp,
  reply: ByteStream,
  { onMessage, linesAreData }: BandOptions = {},
): AsyncGenerator<Uint8Array, void> {
  const reader = new PacketReader(reply);
  try {
    for (let started = false; ; ) {
      const next = await reader.next();
      if (next === FLUSH && started) return;
      if (typeof next === "string") continue;
      const content = next.subarray(1);
      if (next[0] === Band.error) throw hostRefusal(http, packetText(content));
      if (next[0] === Band.message) onMessage?.(content);
      else if (next[0] === Band.data) {
        started = true;
        // An empty packet only keeps the connection alive.
        if (content.length > 0) yield content;
      } else {
        const line = packetText(next);
        throwIfError(http, line);
        if (!linesAreData) continue;
        started = true;
        yield encodeText(packet(line));
      }
    }
  } finally {
    await reader.close();
  }
}

/** The reply to a push. It reads as the report, with or without a side band, and keeps what the host's hooks print. */
export class PushReply implements ByteStream {
  readonly #data: AsyncGenerator<Uint8Array, void>;
  readonly #decoder = new TextDecoder();
  #printed = "";

  constructor(
    private readonly http: GitHttp,
    reply: ByteStream,
  ) {
    this.#data = readBands(http, reply, { onMessage: (bytes) => this.#keep(bytes), linesAreData: true });
  }

  async read(buffer: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
    const data = (await this.#data.next()).value ?? encodeText(FLUSH);
    buffer.set(data);
    return buffer.subarray(0, data.length);
  }

  /** Hooks go on printing after the report, and hanging up would kill them. A failure by then changes nothing. */
  async close(): Promise<void> {
    try {
      for await (const _ of this.#data);
    } catch (error) {
      keepProblem(error);
    }
  }

  /** What the hooks printed, as one line without colours, ruled lines or credentials. */
  get hookWords(): string {
    const lines = this.http.redact(this.#printed.replace(STYLE_CODE, "")).split(/[\r\n]/);
    const worded = lines.filter((line) => /[\p{L}\p{N}]/u.test(line)).join(" ");
    return bothEnds(printable(worded.replace(/\s+/g, " ").trim()), HOOK_CHARACTERS_MAX / 2);
  }

  #keep(bytes: Uint8Array): void {
    this.#printed += this.#decoder.decode(bytes, { stream: true });
    // Credentials go before the text is cut, since half of one would not be recognized.
    if (this.#printed.length > 4 * PRINTED_CHARACTERS_KEPT)
      this.#printed = bothEnds(this.http.redact(this.#printed), PRINTED_CHARACTERS_KEPT);
  }
}

/** Some hooks give their verdict first, and others last. */
function bothEnds(text: string, each: number): string {
  return text.length > 2 * each ? `${text.slice(0, each)} … ${text.slice(-each)}`.toWellFormed() : text;
}
