import { visit } from "jsonc-parser";
import type { Repeat } from "../facts.ts";
import { KeyMap } from "./keys.ts";

/** The repeated keys of JSON, with or without comments. A file that is not JSON has none. */
export function jsonRepeats(text: string): Repeat[] {
  const repeats: Repeat[] = [];
  const open = [new KeyMap(repeats)];
  let valid = true;
  visit(
    text,
    {
      onObjectBegin: () => void open.push(open[open.length - 1].inner()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        // By custom these are comments, and may repeat.
        if (!/^(\/\/|#|[_$]+comment)/.test(key)) open[open.length - 1].add(key, line + 1);
      },
      onError() {
        valid = false;
      },
    },
    { allowTrailingComma: true },
  );
  return valid ? repeats : [];
}
