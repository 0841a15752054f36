/** Git's pkt-line framing. Each packet starts with four hex digits that give its length, those digits included. */
import { Buffer } from "node:buffer";
import { decodeName } from "../path.ts";
import { cutShort, notGitProtocol } from "./errors.ts";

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
  return frame(line, Buffer.byteLength(line));
}

/** Frames one line of ASCII, without the native call that counts its bytes. */
export function asciiPacket(line: string): string {
  return frame(line, line.length);
}

function frame(line: string, bytes: number): string {
  return `${(HEADER_BYTES + bytes + 1).toString(16).padStart(HEADER_BYTES, "0")}${line}\n`;
}

export function packetText(data: Uint8Array): string {
  return decodeName(data, 0, data.at(-1) === LF ? data.length - 1 : data.length);
}

export interface ByteStream {
  /**
   * Reads into `buffer` and returns the filled part, which is empty at the end of the stream. The call takes
   * over the memory of `buffer`, so pass the result's memory to the next call.
   */
  read(buffer: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>>;
  close(): Promise<void>;
}

/** Splits a stream into packets. It reuses two fixed buffers, so that a pack of any size leaves no garbage. */
export class PacketReader {
  #incoming = new Uint8Array(READ_BYTES);
  readonly #held = new Uint8Array(PACKET_BYTES_MAX + READ_BYTES);
  #start = 0;
  #end = 0;

  constructor(private readonly stream: ByteStream) {}

  /** Returns the next packet's data, which is valid until the next call, or else a flush or delimiter marker. */
  async next(): Promise<Uint8Array | typeof FLUSH | typeof DELIMITER> {
    // A listing has thousands of short packets, so nothing is awaited while the bytes are at hand.
    if (this.#end - this.#start < HEADER_BYTES) await this.#fill(HEADER_BYTES);
    let header = "";
    while (header.length < HEADER_BYTES) header += String.fromCharCode(this.#held[this.#start++]);
    if (header === FLUSH || header === DELIMITER) return header;
    const length = /^[0-9a-f]{4}$/i.test(header) ? Number.parseInt(header, 16) : 0;
    if (length < HEADER_BYTES || length > PACKET_BYTES_MAX) throw notGitProtocol();
    const count = length - HEADER_BYTES;
    if (this.#end - this.#start < count) await this.#fill(count);
    this.#start += count;
    return this.#held.subarray(this.#start - count, this.#start);
  }

  close(): Promise<void> {
    return this.stream.close();
  }

  /** Reads from the stream until at least `count` unread bytes are held. */
  async #fill(count: number): Promise<void> {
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
  }
}
