/** Git's framing: each packet starts with its length as four hex digits, themselves included. */
import { Buffer } from "node:buffer";
import { decodeName } from "../path.ts";
import { cutShort, notGit } from "./errors.ts";

const HEADER_BYTES = 4;
const PACKET_BYTES_MAX = 65_520;
const READ_BYTES = 65_536;
const LF = 0x0a;

/** Ends a message. */
export const FLUSH = "0000";
/** Separates the sections of a message. */
export const DELIMITER = "0001";

/** Frames one line. */
export function packet(line: string): string {
  return `${(HEADER_BYTES + Buffer.byteLength(line) + 1).toString(16).padStart(HEADER_BYTES, "0")}${line}\n`;
}

export function packetText(data: Uint8Array): string {
  return decodeName(data, 0, data.at(-1) === LF ? data.length - 1 : data.length);
}

export interface ByteStream {
  /** Reads into `buffer`, and returns the filled part, whose memory replaces the one given. Empty at the end. */
  read(buffer: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>>;
  close(): Promise<void>;
}

/** Reads through two fixed buffers, so that a pack of any size leaves no garbage behind. */
export class PacketReader {
  #incoming = new Uint8Array(READ_BYTES);
  readonly #held = new Uint8Array(PACKET_BYTES_MAX + READ_BYTES);
  #start = 0;
  #end = 0;

  constructor(private readonly stream: ByteStream) {}

  /** The next packet's data, which is valid until the next call, or the marker that stands in its place. */
  async next(): Promise<Uint8Array | typeof FLUSH | typeof DELIMITER> {
    const header = String.fromCharCode(...(await this.#take(HEADER_BYTES)));
    if (header === FLUSH || header === DELIMITER) return header;
    const length = /^[0-9a-f]{4}$/i.test(header) ? Number.parseInt(header, 16) : 0;
    if (length < HEADER_BYTES || length > PACKET_BYTES_MAX)
      throw notGit("The host's answer is not in git's protocol.");
    return this.#take(length - HEADER_BYTES);
  }

  close(): Promise<void> {
    return this.stream.close();
  }

  async #take(count: number): Promise<Uint8Array> {
    while (this.#end - this.#start < count) {
      this.#held.copyWithin(0, this.#start, this.#end);
      this.#end -= this.#start;
      this.#start = 0;
      const chunk = await this.stream.read(this.#incoming);
      if (chunk.length === 0) throw cutShort();
      this.#held.set(chunk, this.#end);
      this.#end += chunk.length;
      this.#incoming = new Uint8Array(chunk.buffer);
    }
    this.#start += count;
    return this.#held.subarray(this.#start - count, this.#start);
  }
}
