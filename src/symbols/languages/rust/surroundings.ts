/** Judges the code that must suit the item around it: a field the derives of its type, `.await` its function, and a write its variable. */
import type { Use } from "../../facts.ts";
import { displayName, MEMBER_SEPARATOR } from "../../reference.ts";
import { OPAQUE } from "../../resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../verdict.ts";
import type { RustLookup } from "./lookup/lookup.ts";
import { hopTo, type PlacedItem } from "./lookup/meaning.ts";
import { spell } from "./lookup/types.ts";

const ALLOWED: UseVerdict = { target: OPAQUE, hops: [] };

export function judgeField(lookup: RustLookup, path: string, use: Use): UseVerdict {
  const name = use.given?.name ?? "";
  const unmet = lookup.unmetDerive(path, use, name);
  if (!unmet) return ALLOWED;
  const { derive, trait, lacker } = unmet;
  const [owner, field] = name.split(MEMBER_SEPARATOR);
  const type = spell(lacker).replace(/^impl /, "dyn ");
  return forbiddenBy(derive, {
    symbol: owner,
    did: `derives ${trait} for ${owner}`,
    misuse: `adds the field ${field}, in which ${type} lacks ${trait}`,
    advice: lacker.declared
      ? `derive or implement ${trait} for ${lacker.head}`
      : `give ${field} a type that has ${trait}, or stop deriving it for ${owner}`,
  });
}

export function judgeAwait(lookup: RustLookup, path: string, use: Use): UseVerdict {
  const blocking = lookup.blockingFunction(path, use);
  if (!blocking) return ALLOWED;
  const name = displayName(blocking.item.name);
  return forbiddenBy(blocking, {
    did: `drops async from ${name}`,
    misuse: "adds an .await in it",
    advice: `do without the .await, or make ${name} async again`,
  });
}

export function judgeWrite(lookup: RustLookup, path: string, use: Use): UseVerdict {
  if (!lookup.isCompiled(path, use)) return ALLOWED;
  const [variable, ...what] = (use.given?.name ?? "").split(" ");
  return {
    ...ALLOWED,
    fault: {
      is: "immutable",
      variable,
      did: `declares ${variable} without mut`,
      misuse: `adds ${what.join(" ")}`,
      advice: `declare ${variable} with mut`,
    },
  };
}

function forbiddenBy(item: PlacedItem, words: Omit<ForbiddenUse, "is" | "kind" | "at">): UseVerdict {
  const at = hopTo(item);
  return {
    target: OPAQUE,
    hops: [at],
    grounds: [],
    fault: { is: "forbidden", kind: "signature_changed", at, ...words },
  };
}
