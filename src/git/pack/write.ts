import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { concatBytes, encodeText } from "../bytes.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { withScratch } from "../scratch.ts";
import { entryHeader, OBJECT_TYPES } from "./entry.ts";

const VERSION = 2;

/** Returns a pack of these objects, with no deltas. */
export function writePack(objects: Objects, oids: readonly Oid[]): Uint8Array {
  const header = new DataView(new ArrayBuffer(8));
  header.setUint32(0, VERSION);
  header.setUint32(4, oids.length);
  const entries = oids.flatMap((oid) =>
    withScratch(() => {
      const object = objects.read(oid);
      if (!object) throw new Error(`The object ${oid} was never written`);
      return [
        entryHeader(OBJECT_TYPES.indexOf(object.type) + 1, object.bytes.length),
        deflateSync(object.bytes),
      ];
    }),
  );
  const body = concatBytes([encodeText("PACK"), new Uint8Array(header.buffer), ...entries]);
  return concatBytes([body, createHash("sha1").update(body).digest()]);
}
