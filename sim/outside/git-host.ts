/**
 * A simulated git host that speaks smart HTTP. Like git's own, it takes any push whose old id is right,
 * fast-forward or not.
 */
import { Buffer } from "node:buffer";
import type { Journal } from "../journal.ts";
import { type SimRequest, SimResponse } from "../runtime/http.ts";
import type { Loop } from "../runtime/loop.ts";
import type { Server } from "../runtime/service.ts";
import { type Changes, type Files, History, type Oid } from "./history.ts";
import { readPack, writePack } from "./packs.ts";

export const HEADS = "refs/heads/";
export const BASE = "main";
export const SERVICE = "Branchyard";

const NO_OID = "0".repeat(40);
/** The most data in one packet, as with git's plain `side-band`. */
const BAND_BYTES = 995;

export interface Update {
  readonly ref: string;
  readonly from?: Oid;
  readonly to?: Oid;
}

export class GitHost implements Server {
  readonly history = new History();
  readonly refs = new Map<string, Oid>();
  /** Each is called with the refs that one push has moved. */
  readonly watchers: ((updates: readonly Update[], who: string) => void)[] = [];
  /**
   * Each is called on every listing, and on every push before its old ids are checked, which is the moment to
   * win a race.
   */
  readonly onRequest: ((kind: "list" | "push", ref?: string) => void)[] = [];

  /** Whether the base refuses the service's pushes. */
  isProtected = false;

  constructor(
    private readonly loop: Loop,
    private readonly journal: Journal,
    /** Whether the host can leave blobs out of a pack. */
    private readonly filters: boolean,
  ) {}

  tip(branch: string): Oid | undefined {
    return this.refs.get(HEADS + branch);
  }

  branches(prefix: string): string[] {
    return [...this.refs.keys()].flatMap((ref) =>
      ref.startsWith(HEADS + prefix) ? ref.slice(HEADS.length) : [],
    );
  }

  filesOf(branch: string): Files {
    const tip = this.tip(branch);
    return tip ? this.history.files(tip) : new Map();
  }

  /** Acts as a person who pulls, commits and pushes. */
  commit(who: string, branch: string, subject: string, changes: Changes): Oid {
    const tip = this.tip(branch);
    const files = this.history.withChanges(this.filesOf(branch), changes);
    return this.move(who, branch, this.history.write(files, tip ? [tip] : [], subject, who, this.loop.nowMs));
  }

  /** Acts as a person who merges a commit into a branch, or squashes it. */
  merge(who: string, branch: string, theirs: Oid, squash = false): void {
    const ours = this.tip(branch);
    if (!ours || this.history.contains(ours, theirs)) return;
    const [files, parents] = [this.history.merged(ours, theirs), squash ? [ours] : [ours, theirs]];
    this.move(
      who,
      branch,
      this.history.write(files, parents, squash ? "Squash" : "Merge", who, this.loop.nowMs),
    );
  }

  move<To extends Oid | undefined>(who: string, branch: string, to: To): To {
    this.#apply([{ ref: HEADS + branch, from: this.tip(branch), to }], who);
    return to;
  }

  describe({ url }: SimRequest) {
    const weighty = url.endsWith("git-receive-pack");
    return { label: weighty ? "git push" : "git fetch", weighty };
  }

  answer(request: SimRequest): SimResponse {
    const [, discovery, service] = /(info\/refs\?service=)?(git-\w+-pack)$/.exec(request.url) ?? [];
    const { lines, rest } = readPackets(request.take());
    const respond = (...parts: (string | Buffer)[]): SimResponse =>
      new SimResponse(Buffer.concat([...parts.map(packet), Buffer.from("0000")]), {
        headers: { "Content-Type": `application/x-${service}-${discovery ? "advertisement" : "result"}` },
      });
    if (discovery && service === "git-receive-pack")
      return respond(`${NO_OID} capabilities^{}\0report-status delete-refs side-band-64k atomic`);
    if (discovery) return respond("version 2", "ls-refs", this.filters ? "fetch=filter" : "fetch");
    if (service === "git-receive-pack") {
      const report = respond("unpack ok", ...this.#receive(lines, rest));
      return /\0.*side-band-64k/.test(lines[0]) ? respond(...onDataBand(report.take())) : report;
    }
    const given = (word: string): string[] =>
      lines.flatMap((line) => (line.startsWith(`${word} `) ? line.slice(word.length + 1) : []));
    if (lines[0] === "command=ls-refs") return respond(...this.#list(given("ref-prefix")));
    const pack = this.#pack(given("want"), given("have"), given("filter").length > 0);
    return respond("packfile", ...onDataBand(pack));
  }

  #list(prefixes: readonly string[]): string[] {
    const lines = [`${this.tip(BASE)} HEAD symref-target:${HEADS}${BASE}`];
    for (const ref of [...this.refs.keys()].sort())
      if (prefixes.some((prefix) => ref.startsWith(prefix))) lines.push(`${this.refs.get(ref)} ${ref}`);
    for (const listener of this.onRequest) listener("list");
    return lines;
  }

  #pack(wants: readonly Oid[], haves: readonly Oid[], blobless: boolean): Buffer {
    const { history } = this;
    const isCommit = (oid: Oid): boolean => history.objects.get(oid)?.type === "commit";
    const commits = history.between(haves.filter(isCommit), wants.filter(isCommit));
    const sent = new Set([...wants.filter((oid) => !isCommit(oid)), ...commits.map(({ oid }) => oid)]);
    const seen = new Set<Oid>();
    const visit = (oid: Oid, isTree: boolean, send: boolean): void => {
      if (seen.has(oid)) return;
      seen.add(oid);
      if (send && (isTree || !blobless)) sent.add(oid);
      if (isTree) for (const entry of history.entries(oid)) visit(entry.oid, entry.isTree, send);
    };
    for (const { parents } of commits)
      for (const parent of parents) if (!sent.has(parent)) visit(history.commit(parent).tree, true, false);
    for (const { tree } of commits) visit(tree, true, true);
    return writePack([...sent].flatMap((oid) => history.objects.get(oid) ?? []));
  }

  #receive(commands: readonly string[], pack: Buffer): string[] {
    for (const { type, bytes } of pack.length > 0 ? readPack(pack) : []) this.history.put(type, bytes);
    const updates = commands.map((command): Update => {
      const [from, to, ref] = command.split(/[ \0]/);
      return { ref, from: from === NO_OID ? undefined : from, to: to === NO_OID ? undefined : to };
    });
    for (const { ref } of updates) for (const listener of this.onRequest) listener("push", ref);
    if (this.isProtected && updates[0].ref === HEADS + BASE) return [`ng ${HEADS + BASE} protected branch`];
    const current = updates.filter(({ ref, from }) => this.refs.get(ref) === from);
    const taken = current.length < updates.length && /\0.*\batomic\b/.test(commands[0]) ? [] : current;
    if (taken.length < updates.length) {
      this.journal.count("push that lost a race");
      this.journal.note(SERVICE, `loses a race for ${updates.map(({ ref }) => ref).join(" and ")}`);
    }
    for (const { from, to } of taken) if (to) this.#checkWhole(from, to);
    this.#apply(taken, SERVICE);
    return updates.map((update) =>
      taken.includes(update) ? `ok ${update.ref}` : `ng ${update.ref} failed to update ref`,
    );
  }

  /** Throws when a push lacks an object. */
  #checkWhole(from: Oid | undefined, to: Oid): void {
    for (const { oid } of this.history.between(from ? [from] : [], [to]))
      for (const blob of this.history.files(oid).values())
        if (!this.history.objects.has(blob)) throw new Error(`A push of ${oid} lacks the blob ${blob}`);
  }

  #apply(updates: readonly Update[], who: string): void {
    for (const { ref, to } of updates) {
      if (to) this.refs.set(ref, to);
      else this.refs.delete(ref);
      const name = ref.replace(HEADS, "");
      this.journal.note(
        who,
        to ? `pushes ${name} ${to.slice(0, 7)} "${this.history.commit(to).subject}"` : `deletes ${name}`,
      );
    }
    if (updates.length > 0) for (const watcher of this.watchers) watcher(updates, who);
  }
}

function onDataBand(data: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(data.length / BAND_BYTES) }, (_, index) =>
    Buffer.concat([Buffer.of(1), data.subarray(index * BAND_BYTES, (index + 1) * BAND_BYTES)]),
  );
}

function packet(data: string | Buffer): Buffer {
  const length = (typeof data === "string" ? Buffer.byteLength(data) + 1 : data.length) + 4;
  const head = length.toString(16).padStart(4, "0");
  return typeof data === "string"
    ? Buffer.from(`${head}${data}\n`)
    : Buffer.concat([Buffer.from(head), data]);
}

/** Returns the lines up to the first flush, and the bytes after it. */
function readPackets(body: Buffer): { lines: string[]; rest: Buffer } {
  const lines: string[] = [];
  let at = 0;
  while (at < body.length) {
    const length = Number.parseInt(body.toString("latin1", at, at + 4), 16);
    if (length > 4) lines.push(body.toString("utf8", at + 4, at + length).trimEnd());
    at += Math.max(length, 4);
    if (length === 0) break;
  }
  return { lines, rest: body.subarray(at) };
}
