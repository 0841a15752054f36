/** Fits a text into the size limit of a chat service. */
import { Buffer } from "node:buffer";

const ELLIPSIS = "…";

export interface TextStyle {
  /** The most bytes that the text may take as JSON. No service counts a character as more than its bytes. */
  readonly maxBytes: number;
  /** Escapes one character. */
  readonly escape?: (character: string) => string;
}

/** Escapes the text and truncates it to fit. The cut never falls inside a character or an escape. */
export function fitText(text: string, { maxBytes, escape: escapeCharacter = String }: TextStyle): string {
  let result = "";
  let bytesLeft = maxBytes - jsonBytes(ELLIPSIS);
  for (const character of text.toWellFormed().replace(/(?![\n\t])\p{Cc}/gu, "")) {
    const piece = escapeCharacter(character);
    bytesLeft -= jsonBytes(piece);
    if (bytesLeft < 0) return result + ELLIPSIS;
    result += piece;
  }
  return result;
}

export function jsonBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text)) - 2;
}
