import {
  Z_BUF_ERROR,
  Z_FINISH,
  Z_STREAM_END,
  ZStream,
  zlibInflate,
  zlibInflateInit,
  zlibInflateReset,
} from "pako";
import type { Cursor } from "./cursor.ts";
import { corruptPack } from "./errors.ts";

const stream = new ZStream();
zlibInflateInit(stream);

/**
 * Inflates `size` bytes from the cursor into `target`, and leaves the cursor after them. A target that is
 * too short for them all is handed to `drain` each time that it fills.
 */
export function inflate(
  cursor: Cursor,
  size: number,
  target: Uint8Array,
  drain?: (filled: Uint8Array) => void,
): void {
  zlibInflateReset(stream);
  stream.output = target as Uint8Array<ArrayBuffer>;
  stream.next_out = 0;
  stream.avail_out = target.length;
  for (;;) {
    cursor.seek(cursor.offset);
    stream.input = cursor.page;
    stream.next_in = cursor.at;
    stream.avail_in = cursor.page.length - cursor.at;
    const status = zlibInflate(stream, Z_FINISH);
    cursor.at = stream.next_in;
    if (status !== Z_STREAM_END && status !== Z_BUF_ERROR) throw corruptPack("an object does not inflate");
    if (drain) {
      drain(target.subarray(0, stream.next_out));
      stream.next_out = 0;
      stream.avail_out = target.length;
    }
    if (status === Z_STREAM_END && stream.total_out === size) return;
    if (status === Z_STREAM_END || stream.total_out > size || (!drain && stream.avail_in > 0)) {
      throw corruptPack("an object is not of the size that it states");
    }
  }
}
