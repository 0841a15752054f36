/** Git's objects in memory. It shares no git code with the service, so that it can judge it. */

import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { groupBy } from "../../src/util/collections.ts";

export type Oid = string;
export type ObjectType = "commit" | "tree" | "blob";
/** From a path to its blob. */
export type Files = ReadonlyMap<string, Oid>;
/** From a path to its new text, or to `null` to delete it. */
export type Changes = Readonly<Record<string, string | null>>;

export interface Commit {
  readonly oid: Oid;
  readonly tree: Oid;
  readonly parents: readonly Oid[];
  readonly author: string;
  readonly subject: string;
}

interface Entry {
  readonly name: string;
  readonly oid: Oid;
  readonly isTree: boolean;
}

export class History {
  readonly objects = new Map<Oid, { readonly type: ObjectType; readonly bytes: Buffer }>();
  readonly #commits = new Map<Oid, Commit>();
  readonly #entries = new Map<Oid, Entry[]>();
  readonly #files = new Map<Oid, Files>();

  put(type: ObjectType, bytes: Buffer): Oid {
    const oid = hash("sha1", Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]));
    this.objects.set(oid, { type, bytes });
    return oid;
  }

  text(oid: Oid): string {
    return this.#bytes(oid).toString();
  }

  commit(oid: Oid): Commit {
    let commit = this.#commits.get(oid);
    if (!commit) {
      const [head, message] = this.text(oid).split("\n\n");
      const field = (name: string): string[] =>
        head.split("\n").flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
      const subject = message.split("\n")[0];
      commit = { oid, tree: field("tree")[0], parents: field("parent"), author: field("author")[0], subject };
      this.#commits.set(oid, commit);
    }
    return commit;
  }

  entries(tree: Oid): Entry[] {
    let entries = this.#entries.get(tree);
    if (!entries) {
      entries = [];
      const bytes = this.#bytes(tree);
      for (let at = 0; at < bytes.length; ) {
        const [space, end] = [bytes.indexOf(32, at), bytes.indexOf(0, at)];
        const oid = bytes.toString("hex", end + 1, end + 21);
        entries.push({ name: bytes.toString("utf8", space + 1, end), oid, isTree: space - at === 5 });
        at = end + 21;
      }
      this.#entries.set(tree, entries);
    }
    return entries;
  }

  files(commit: Oid): Files {
    let files = this.#files.get(commit);
    if (!files) {
      const found = new Map<string, Oid>();
      const visit = (tree: Oid, folder: string): void => {
        for (const { name, oid, isTree } of this.entries(tree))
          if (isTree) visit(oid, `${folder}${name}/`);
          else found.set(folder + name, oid);
      };
      visit(this.commit(commit).tree, "");
      this.#files.set(commit, found);
      files = found;
    }
    return files;
  }

  /** The commits that `tips` reach and `others` do not. A commit comes after its parents. */
  between(others: readonly Oid[], tips: readonly Oid[]): Commit[] {
    const seen = new Set<Oid>();
    const found: Commit[] = [];
    const visit = (oid: Oid): void => {
      if (seen.has(oid)) return;
      seen.add(oid);
      const commit = this.commit(oid);
      for (const parent of commit.parents) visit(parent);
      found.push(commit);
    };
    for (const oid of others) visit(oid);
    found.length = 0;
    for (const oid of tips) visit(oid);
    return found;
  }

  contains(tip: Oid, commit: Oid): boolean {
    return this.between([tip], [commit]).length === 0;
  }

  /** The paths at which two commits differ. */
  changed(before: Oid, after: Oid): string[] {
    const [old, now] = [this.files(before), this.files(after)];
    return [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path) !== now.get(path));
  }

  /** A person's merge: a file that both have changed stays as `ours` has it. */
  merged(ours: Oid, theirs: Oid): Files {
    const own = new Set(this.between([ours], [theirs]).map(({ oid }) => oid));
    const start = this.between([], [theirs]).findLast(({ oid }) => !own.has(oid))?.oid ?? ours;
    const files = new Map(this.files(ours));
    for (const path of this.changed(start, theirs)) {
      const oid = this.files(theirs).get(path);
      if (files.get(path) !== this.files(start).get(path)) continue;
      if (oid) files.set(path, oid);
      else files.delete(path);
    }
    return files;
  }

  withChanges(files: Files, changes: Changes): Files {
    const result = new Map(files);
    for (const [path, text] of Object.entries(changes))
      if (text === null) result.delete(path);
      else result.set(path, this.put("blob", Buffer.from(text)));
    return result;
  }

  write(files: Files, parents: readonly Oid[], subject: string, who: string, nowMs: number): Oid {
    const person = `${who} <${who}@example.test> ${Math.floor(nowMs / 1000)} +0000`;
    const links = [`tree ${this.#writeTree([...files])}`, ...parents.map((parent) => `parent ${parent}`)];
    return this.put(
      "commit",
      Buffer.from(`${links.join("\n")}\nauthor ${person}\ncommitter ${person}\n\n${subject}\n`),
    );
  }

  #writeTree(files: readonly (readonly [string, Oid])[]): Oid {
    // With its slash, a folder's name sorts as git sorts it.
    const groups = groupBy(files, ([path]) => path.slice(0, path.indexOf("/") + 1) || path);
    const entries = [...groups]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, inside]) => {
        if (!name.endsWith("/")) return [`100644 ${name}\0`, inside[0][1]];
        return [
          `40000 ${name.slice(0, -1)}\0`,
          this.#writeTree(inside.map(([path, oid]) => [path.slice(name.length), oid])),
        ];
      });
    return this.put(
      "tree",
      Buffer.concat(entries.flatMap(([head, oid]) => [Buffer.from(head), Buffer.from(oid, "hex")])),
    );
  }

  #bytes(oid: Oid): Buffer {
    const object = this.objects.get(oid);
    if (!object) throw new Error(`The git host has no object ${oid}`);
    return object.bytes;
  }
}
