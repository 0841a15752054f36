/** Reads `use` and `extern crate`. */

import { joinNames } from "../../../reference.ts";
import type { Head, Reader } from "./reader.ts";

export function readUse(reader: Reader, head: Head): void {
  readUseTree(reader, head, "");
  reader.expect(";");
}

function readUseTree(reader: Reader, head: Head, prefix: string): void {
  const { visibility } = head;
  if (reader.here.isInRule && reader.is("crate", 1)) reader.eat("$");
  let path = reader.eat("::") ? "{root}" : prefix;
  for (; reader.kind() === "name" && reader.is("::", 1); reader.at += 2)
    path = joinNames(path, reader.peek());
  const { at } = reader;
  if (reader.eat("{")) reader.list("}", () => readUseTree(reader, head, path));
  else if (reader.eat("*")) {
    reader.use(path, at, { space: "import" });
    reader.globs.push({
      module: path,
      line: reader.line(at),
      scope: reader.here.scope || undefined,
      visibility,
      isConditional: head.attributes.conditions.length > 0 || undefined,
    });
  } else {
    if (reader.is("$")) reader.fail();
    const isModule = (reader.name() === "self" && !!path) || undefined;
    if (!isModule) path = joinNames(path, reader.peek(-1));
    const name = reader.eat("as") ? reader.next() : path.slice(path.lastIndexOf(".") + 1);
    reader.use(path, at, { space: "import" });
    // A trait that is imported as `_` is still told from the others by its own name.
    const written = name === "_" ? `${path.slice(path.lastIndexOf(".") + 1)} as _` : name;
    reader.declare(
      written,
      at,
      at,
      { kind: "import", visibility, isModule },
      { alias: { module: "", name: path } },
    );
    // What `core` and `alloc` have, `std` has under the same path.
    const source = path.replace(/^(\{root\}\.)?(std|core|alloc)\./, "std.");
    if (name !== "_") reader.define([`use ${name} ${source}`, ...spacesOf(path, name)], name, at);
  }
}

/**
 * Returns the namespace that an import is sure to fill. A lower-case name may be a module, a function or a macro,
 * and one from another crate may be a derive.
 */
function spacesOf(path: string, name: string): string[] {
  if (!/^(crate|self|super|std|core|alloc)\./.test(path) || !/^[A-Z]/.test(name)) return [];
  return [`${/[a-z]/.test(name) ? "type" : "value"} ${name}`];
}

export function readExternCrate(reader: Reader, { start, visibility, attributes }: Head): void {
  const { at } = reader;
  const crate = reader.name();
  const name = reader.eat("as") ? reader.next() : crate;
  reader.expect(";");
  const path = crate === "self" ? "crate" : `{extern}.${crate}`;
  reader.use(path, at, { space: "import" });
  const detail = { kind: "crate", visibility, open: attributes.macroUse && "all" } as const;
  reader.declare(name, at, start, detail, { alias: { module: "", name: path } });
  if (name !== "_") reader.define([`type ${name}`], name, at);
}
