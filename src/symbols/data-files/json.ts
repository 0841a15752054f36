import { visit } from "jsonc-parser";
import type { RepeatedName } from "../facts.ts";
import { KeyMap } from "./key-map.ts";

/** Returns the repeated keys of a JSON file, which may have comments. An invalid file has none. */
export function jsonRepeats(text: string): RepeatedName[] {
  const repeats: RepeatedName[] = [];
  const open = [new KeyMap(repeats)];
  let valid = true;
  visit(
    text,
    {
      onObjectBegin: () => void open.push(open[open.length - 1].inner()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        // By convention these keys are comments, and may repeat.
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
