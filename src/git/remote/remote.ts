/**
 * A repository on a git host. It is listed, fetched from and pushed to over smart HTTP, with protocol v2 where
 * the host has it.
 */
import { isProblem } from "../../util/problem.ts";
import { concatBytes, encodeText } from "../bytes.ts";
import { NO_OID, type Oid } from "../object.ts";
import { cutShort, notGit } from "./errors.ts";
import { GitHttp, type RemoteAddress } from "./http.ts";
import { discover, type HostCapabilities, type Listing, listRefs } from "./list-refs.ts";
import { DELIMITER, FLUSH, packet } from "./packets.ts";
import type { HostPauseStore } from "./pause.ts";
import { HOST_MESSAGE_CHARACTERS_MAX, readLines } from "./reply.ts";
import { PushReply, readBands } from "./side-band.ts";

export { BRANCH_PREFIX, type Listing } from "./list-refs.ts";

export type BlobFilter = "blob:none" | "blob:limit=1m";

export interface PackRequest {
  readonly wants: readonly Oid[];
  /** Commits whose history the host need not send. */
  readonly haves: readonly Oid[];
  /** Which blobs to leave out, provided that the host can send them later. */
  readonly filter?: BlobFilter;
}

/** Moves a ref to `to` if it is still at `from`. Without `from`, it creates the ref, and without `to`, it deletes it. */
export interface RefUpdate {
  readonly ref: string;
  readonly from?: Oid;
  readonly to?: Oid;
}

export interface PushRefusal {
  /** The host's reason, followed by whatever its hooks printed. */
  readonly reason: string;
  /** The refs that moved all the same. Even in an atomic push, git refuses a hidden ref and moves the others. */
  readonly moved: readonly string[];
}

export class Remote {
  readonly #http: GitHttp;
  /** Kept between listings, so that with protocol v2 a listing is one request. */
  #capabilities: HostCapabilities | undefined;
  /** Kept between pushes, so that each after the first is one request. */
  #pushCapabilities: ReadonlySet<string> | undefined;

  constructor(address: RemoteAddress, pauses?: HostPauseStore) {
    this.#http = new GitHttp(address, pauses);
  }

  /** The address without its credentials. */
  get url(): string {
    return this.#http.url;
  }

  async list(): Promise<Listing> {
    if (this.#capabilities?.protocolV2) {
      try {
        return await listRefs(this.#http, this.#capabilities);
      } catch (error) {
        // The host may have moved or changed since it was last asked what it can do.
        if (!isProblem(error) || error.code === "git_host_timeout" || error.retryAfterSeconds) throw error;
      }
    }
    const { capabilities, listing } = await this.#discover();
    return listing ?? listRefs(this.#http, capabilities);
  }

  /** Fetches a pack and yields its bytes. Each chunk is valid only until the next one is asked for. */
  async *pack(request: PackRequest): AsyncGenerator<Uint8Array> {
    const capabilities = this.#capabilities ?? (await this.#discover()).capabilities;
    const body = capabilities.protocolV2 ? fetchV2(capabilities, request) : fetchV0(capabilities, request);
    yield* readBands(this.#http, await this.#http.post(body, capabilities.protocolV2));
  }

  /**
   * Pushes the updates. Returns the host's refusal, if any. For more than one update, the host must offer
   * `atomic`. The protocol also lets a ref move backwards, so the caller must make sure that no commit is lost.
   */
  async push(updates: readonly RefUpdate[], pack: Uint8Array): Promise<PushRefusal | undefined> {
    const offered = this.#pushCapabilities ?? (await this.pushCapabilities());
    const optional = ["side-band-64k", "quiet"].filter((name) => offered.has(name));
    const asked = ["\0report-status", ...optional, ...(updates.length > 1 ? ["atomic"] : [])].join(" ");
    const commands = updates.map(({ ref, from = NO_OID, to = NO_OID }, index) =>
      packet(`${from} ${to} ${ref}${index === 0 ? asked : ""}`),
    );
    const unconfirmed = new Set(updates.map(({ ref }) => `ok ${ref}`));
    const reasons: string[] = [];
    const body = concatBytes([encodeText(commands.join("") + FLUSH), pack]);
    const reply = new PushReply(this.#http, await this.#http.push(body));
    for await (const line of readLines(this.#http, reply)) {
      if (!unconfirmed.delete(line) && line !== "unpack ok" && reasons.length <= updates.length)
        reasons.push(line.replace(/^ng \S+ /, ""));
      if (unconfirmed.size + reasons.length === 0) return undefined;
    }
    // In a failed atomic push, the refs that were not at fault get a reason that starts with "atomic".
    const reason = reasons.find((each) => !each.startsWith("atomic ")) ?? reasons[0];
    if (!reason) throw cutShort();
    const moved = updates.map(({ ref }) => ref).filter((ref) => !unconfirmed.has(`ok ${ref}`));
    const words = [this.#http.redact(reason).slice(0, HOST_MESSAGE_CHARACTERS_MAX), reply.hookWords];
    return { reason: words.filter(Boolean).join(": "), moved };
  }

  /**
   * Returns the host's capabilities for a push. Asking changes nothing, but is refused to a token that may not
   * push.
   */
  async pushCapabilities(): Promise<ReadonlySet<string>> {
    for await (const line of readLines(this.#http, await this.#http.discoverPush())) {
      if (!line.includes("\0")) continue;
      this.#pushCapabilities = new Set(line.split("\0")[1].split(" "));
      return this.#pushCapabilities;
    }
    return new Set();
  }

  async #discover(): ReturnType<typeof discover> {
    const discovered = await discover(this.#http);
    this.#capabilities = discovered.capabilities;
    return discovered;
  }
}

function commandV2(command: string, options: readonly string[]): string {
  return packet(`command=${command}`) + DELIMITER + options.map(packet).join("") + FLUSH;
}

function fetchV2({ offered }: HostCapabilities, { wants, haves, filter }: PackRequest): string {
  return commandV2("fetch", [
    "ofs-delta",
    "no-progress",
    ...(filter && offered.has("filter") ? [`filter ${filter}`] : []),
    ...wants.map((oid) => `want ${oid}`),
    ...haves.map((oid) => `have ${oid}`),
    "done",
  ]);
}

function fetchV0({ offered }: HostCapabilities, { wants, haves, filter }: PackRequest): string {
  const band = ["side-band-64k", "side-band"].find((name) => offered.has(name));
  if (!band) throw notGit("The host offers no side-band, which git has had since 2006.");
  // Unless the host allows asking for objects by id, blobs that were left out could never be fetched.
  const filtered = filter && offered.has("filter") && offered.has("allow-reachable-sha1-in-want");
  const asked = [
    band,
    // Azure DevOps refuses a fetch that does not ask for the first of these.
    ...["multi_ack_detailed", "ofs-delta", "no-progress"].filter((name) => offered.has(name)),
    ...(filtered ? ["filter"] : []),
  ];
  const request = wants.map((oid, index) => (index === 0 ? `want ${oid} ${asked.join(" ")}` : `want ${oid}`));
  if (filtered) request.push(`filter ${filter}`);
  return (
    request.map(packet).join("") + FLUSH + [...haves.map((oid) => `have ${oid}`), "done"].map(packet).join("")
  );
}
