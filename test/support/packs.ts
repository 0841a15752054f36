/** Builds git packs byte by byte, valid or not, and an in-memory mirror that receives them. */
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { GitMirror } from "../../src/git/mirror/mirror.ts";

const KINDS = { commit: 1, tree: 2, blob: 3, offsetDelta: 6, idDelta: 7 };

export function idOf(type, bytes) {
  return createHash("sha1").update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

export function varint(value) {
  return value < 128 ? [value] : [128 | (value % 128), ...varint(Math.floor(value / 128))];
}

/** Encodes one pack entry. `base` is the encoded offset or id of a delta's base. A test may state a wrong `size`. */
export function entry(kind, bytes, { base = [], size = bytes.length, deflated = deflateSync(bytes) } = {}) {
  const first = (KINDS[kind] << 4) | (size % 16);
  const header = size < 16 ? [first] : [128 | first, ...varint(Math.floor(size / 16))];
  return Buffer.concat([Buffer.from(header), Buffer.from(base), deflated]);
}

export function pack(entries) {
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0");
  header.writeUInt32BE(entries.length, 8);
  return sealed(Buffer.concat([header, ...entries]));
}

/** Appends the checksum that ends a pack. */
export function sealed(body) {
  return Buffer.concat([body, createHash("sha1").update(body).digest()]);
}

export function treeOf(entries) {
  return Buffer.concat(
    entries.flatMap(([mode, name, id]) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(id, "hex")]),
  );
}

export function memoryMirror() {
  const pages = new Map();
  let manifest = null;
  const storage = {
    readManifest: () => manifest ?? undefined,
    writeManifest(next) {
      manifest = next;
    },
    get: (file, page) => pages.get(`${file} ${page}`),
    put: (file, page, bytes) => pages.set(`${file} ${page}`, bytes.slice()),
    keepOnly(counts) {
      for (const key of pages.keys()) {
        const [file, page] = key.split(" ");
        if (Number(page) >= (counts.get(file) ?? 0)) pages.delete(key);
      }
    },
  };
  const mirror = new GitMirror(storage);
  /** Makes the mirror fetch `commit` from a host that answers with `bytes`. The fetch is abandoned once `stop` returns true. */
  const receive = async (bytes, commit, stop = () => false) => {
    const remote = { url: "memory", pack: () => [bytes] };
    for await (const _ of mirror.fetchHistory(remote, { branches: new Map([["main", commit]]) }, [commit]))
      if (stop()) break;
  };
  return { mirror, pages, receive, reopen: () => new GitMirror(storage) };
}
