/** A repository on a git host, read and pushed to over smart HTTP: protocol v2, or the older one where that is all there is. */
import { REMOTE_BRANCHES_MAX } from "../../limits.ts";
import { isProblem, Problem } from "../../util/problem.ts";
import { concatBytes, encodeText } from "../bytes.ts";
import { isOid, NO_OID, type Oid } from "../object.ts";
import { cutShort, HostRefusal, notGit } from "./errors.ts";
import { type Address, GitHttp } from "./http.ts";
import { type ByteStream, DELIMITER, FLUSH, PacketReader, packet, packetText } from "./packets.ts";

export const BRANCH_PREFIX = "refs/heads/";
const CAPABILITIES_MAX = 256;
const HOST_WORDS_MAX = 300;
const Band = { data: 1, progress: 2, error: 3 } as const;

export interface Listing {
  /** The branch that the remote's HEAD names, which need not exist. */
  readonly head: string | undefined;
  readonly branches: ReadonlyMap<string, Oid>;
}

export interface PackRequest {
  readonly wants: readonly Oid[];
  /** Commits whose history the host need not send. */
  readonly haves: readonly Oid[];
  /** Leave files out, if the host can send them later. */
  readonly blobless: boolean;
}

/** Moves a ref if it is still at `from`, or without that creates it. */
export interface RefUpdate {
  readonly ref: string;
  readonly from?: Oid;
  readonly to: Oid;
}

export interface PushRefusal {
  readonly reason: string;
  /** Even in an atomic push, git refuses a hidden ref and moves the others. */
  readonly moved: readonly string[];
}

interface Abilities {
  readonly v2: boolean;
  readonly words: ReadonlySet<string>;
}

export class Remote {
  readonly #http: GitHttp;
  /** Kept between listings, so that with protocol v2 a listing is one request. */
  #abilities: Abilities | undefined;

  constructor(address: Address) {
    this.#http = new GitHttp(address);
  }

  /** The address without its credentials. */
  get url(): string {
    return this.#http.url;
  }

  async list(): Promise<Listing> {
    if (this.#abilities?.v2) {
      try {
        return await this.#listV2(this.#abilities);
      } catch (error) {
        // The host may have moved or changed since it was last asked what it can do.
        if (!isProblem(error) || error.code === "git_host_timeout") throw error;
      }
    }
    const { abilities, listing } = await this.#discover();
    return abilities.v2 ? this.#listV2(abilities) : listing;
  }

  /** The bytes of a pack. Each chunk is valid until the next is asked for. */
  async *pack(request: PackRequest): AsyncGenerator<Uint8Array> {
    const abilities = this.#abilities ?? (await this.#discover()).abilities;
    const body = abilities.v2 ? fetchV2(abilities, request) : fetchV0(abilities, request);
    const reader = new PacketReader(await this.#http.post(body, abilities.v2));
    try {
      for (let started = false; ; ) {
        const data = await reader.next();
        if (data === FLUSH && started) return;
        if (typeof data === "string" || data[0] === Band.progress) continue;
        if (data[0] === Band.error) throw this.#refusal(packetText(data.subarray(1)));
        if (data[0] === Band.data) {
          started = true;
          yield data.subarray(1);
        } else this.#line(data);
      }
    } finally {
      await reader.close();
    }
  }

  /**
   * Gives nothing when the host makes all the updates. For more than one, it must offer `atomic`.
   * The protocol would as soon move a ref backwards, so the caller must see that no commit is lost.
   */
  async push(updates: readonly RefUpdate[], pack: Uint8Array): Promise<PushRefusal | undefined> {
    const asked = `\0report-status${updates.length > 1 ? " atomic" : ""}`;
    const commands = updates.map(({ ref, from = NO_OID, to }, index) =>
      packet(`${from} ${to} ${ref}${index === 0 ? asked : ""}`),
    );
    const unconfirmed = new Set(updates.map(({ ref }) => `ok ${ref}`));
    const reasons: string[] = [];
    for await (const line of this.#lines(
      await this.#http.push(concatBytes([encodeText(commands.join("") + FLUSH), pack])),
    )) {
      if (!unconfirmed.delete(line) && line !== "unpack ok" && reasons.length <= updates.length)
        reasons.push(line.replace(/^ng \S+ /, ""));
      if (unconfirmed.size + reasons.length === 0) return undefined;
    }
    // The refs that were not at fault are refused with words of their own.
    const reason = reasons.find((each) => !each.startsWith("atomic ")) ?? reasons[0];
    if (!reason) throw cutShort();
    const moved = updates.map(({ ref }) => ref).filter((ref) => !unconfirmed.has(`ok ${ref}`));
    return { reason: this.#http.redact(reason).slice(0, HOST_WORDS_MAX), moved };
  }

  /** What the host offers to a push. Asking changes nothing, and is refused to a token that may not push. */
  async pushAbilities(): Promise<ReadonlySet<string>> {
    for await (const line of this.#lines(await this.#http.discoverPush()))
      if (line.includes("\0")) return new Set(line.split("\0")[1].split(" "));
    return new Set();
  }

  async #discover(): Promise<{ abilities: Abilities; listing: Listing }> {
    const words = new Set<string>();
    const refs = new RefList();
    let v2 = false;
    for await (const line of this.#lines(await this.#http.discover())) {
      if (line === "version 2") v2 = true;
      // Version 2 has a capability on each line. Before it, they follow a NUL on the first ref's line.
      const [ref, listed = ""] = v2 ? ["", line.replace(/^(fetch|ls-refs)=/, "$1 ")] : line.split("\0");
      for (const word of listed.split(" ")) if (words.size < CAPABILITIES_MAX) words.add(word);
      if (words.has("object-format=sha256")) {
        throw new Problem(
          422,
          "sha256_repository",
          "The repository names its objects with SHA-256, and Branchyard reads only SHA-1 repositories. Register a SHA-1 copy of it.",
        );
      }
      refs.add(ref);
    }
    const head = [...words].find((word) => word.startsWith(`symref=HEAD:${BRANCH_PREFIX}`));
    refs.head = head?.slice(`symref=HEAD:${BRANCH_PREFIX}`.length);
    this.#abilities = { v2, words };
    return { abilities: this.#abilities, listing: refs.listing() };
  }

  async #listV2({ words }: Abilities): Promise<Listing> {
    const options = ["symrefs", "ref-prefix HEAD", `ref-prefix ${BRANCH_PREFIX}`];
    if (words.has("unborn")) options.push("unborn");
    const refs = new RefList();
    for await (const line of this.#lines(await this.#http.post(commandV2("ls-refs", options), true)))
      refs.add(line);
    return refs.listing();
  }

  /** The lines of one message, past the `# service=` preamble that may open it. */
  async *#lines(stream: ByteStream): AsyncGenerator<string> {
    const reader = new PacketReader(stream);
    try {
      for (let data = await reader.next(); typeof data !== "string"; data = await reader.next()) {
        const line = this.#line(data);
        if (line.startsWith("# service=")) await reader.next();
        else yield line;
      }
    } finally {
      await reader.close();
    }
  }

  #line(data: Uint8Array): string {
    const line = packetText(data);
    if (line.startsWith("ERR ")) throw this.#refusal(line.slice("ERR ".length));
    return line;
  }

  #refusal(words: string): HostRefusal {
    return new HostRefusal(this.#http.redact(words).trim().slice(0, HOST_WORDS_MAX));
  }
}

class RefList {
  head: string | undefined;
  #headOid: Oid | undefined;
  readonly #branches = new Map<string, Oid>();

  /** Takes `<id> <ref>`, then any attributes. A prefix in the request is only a hint, so other refs come too. */
  add(line: string): void {
    const [oid, name = "", ...attributes] = line.split(" ");
    if (name === "HEAD") {
      this.#headOid = oid;
      const target = `symref-target:${BRANCH_PREFIX}`;
      this.head = attributes.find((attribute) => attribute.startsWith(target))?.slice(target.length);
    }
    if (!name.startsWith(BRANCH_PREFIX) || name.endsWith("^{}")) return;
    if (!isOid(oid)) throw notGit("The host listed a branch without a SHA-1 commit id.");
    this.#branches.set(name.slice(BRANCH_PREFIX.length), oid);
    if (this.#branches.size > REMOTE_BRANCHES_MAX) {
      const count = REMOTE_BRANCHES_MAX.toLocaleString("en");
      throw new Problem(
        422,
        "repository_too_large",
        `The repository has more than ${count} branches. Delete old ones.`,
      );
    }
  }

  listing(): Listing {
    // A host that does not say which branch HEAD names still gives its commit.
    const atHead = [...this.#branches].filter(([, oid]) => oid === this.#headOid);
    return { head: this.head ?? (atHead.length === 1 ? atHead[0][0] : undefined), branches: this.#branches };
  }
}

function commandV2(command: string, options: readonly string[]): string {
  return packet(`command=${command}`) + DELIMITER + options.map(packet).join("") + FLUSH;
}

function fetchV2({ words }: Abilities, { wants, haves, blobless }: PackRequest): string {
  return commandV2("fetch", [
    "ofs-delta",
    "no-progress",
    ...(blobless && words.has("filter") ? ["filter blob:none"] : []),
    ...wants.map((oid) => `want ${oid}`),
    ...haves.map((oid) => `have ${oid}`),
    "done",
  ]);
}

function fetchV0({ words }: Abilities, { wants, haves, blobless }: PackRequest): string {
  const band = ["side-band-64k", "side-band"].find((word) => words.has(word));
  if (!band) throw notGit("The host offers no side-band, which git has had since 2006.");
  // Without leave to ask for objects by id, files that were left out could never be fetched.
  const filtered = blobless && words.has("filter") && words.has("allow-reachable-sha1-in-want");
  const asked = [
    band,
    // Azure DevOps refuses a fetch that does not ask for the first of these.
    ...["multi_ack_detailed", "ofs-delta", "no-progress"].filter((word) => words.has(word)),
    ...(filtered ? ["filter"] : []),
  ];
  const request = wants.map((oid, index) => (index === 0 ? `want ${oid} ${asked.join(" ")}` : `want ${oid}`));
  if (filtered) request.push("filter blob:none");
  return (
    request.map(packet).join("") + FLUSH + [...haves.map((oid) => `have ${oid}`), "done"].map(packet).join("")
  );
}
