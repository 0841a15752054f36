/** Judges an `await` that is out of place, and one that is missing. */
import type { Use } from "../../../facts.ts";
import { displayName } from "../../../reference.ts";
import { declarationsNamed, OPAQUE } from "../../../resolution.ts";
import type { UseFault, UseVerdict } from "../../../verdict.ts";
import type { Resolver } from "../../language.ts";
import { isBuiltin, type Value } from "./value.ts";

export const UNAWAITED = {
  is: "refused",
  misuse: "adds code that uses its result without await",
  advice: "add await before the call",
} satisfies UseFault;

/** Python refuses to compile `await`, `async with` and `async for` in a function that is not `async`. */
export function judgePause({ files }: Resolver, path: string, { args }: Use): UseVerdict {
  const name = args?.[0]?.name;
  if (!name) return { target: OPAQUE, hops: [] };
  const facts = files.facts(path);
  const declared = facts ? declarationsNamed(facts, name, "inside").at(0) : undefined;
  const symbol = displayName(name);
  return {
    target: OPAQUE,
    hops: [],
    grounds: [],
    fault: {
      is: "forbidden",
      kind: "signature_changed",
      at: declared && { path, name, line: declared.line, view: "inside" },
      did: `drops async from ${symbol}`,
      symbol,
      misuse: `adds code that needs ${symbol} to be async`,
      advice: `make ${symbol} async again, or do without await, async with and async for in it`,
    },
  };
}

/** Whether a step treats an awaitable as its result. A coroutine has a few members of its own, which are not `missing`. */
export function lacksAwait(owner: Value | undefined, step: string, value: Value): boolean {
  if (!owner || !isBuiltin(owner, "awaitable")) return false;
  return value.is === "missing" || /^\.(?:\[|<needs |<unpack )/.test(step);
}
