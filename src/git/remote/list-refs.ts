/**
 * Lists a host's capabilities and branches with isomorphic-git.
 *
 * The library's requests go through `GitHttp`, so it never sees the address or the credentials. Each reply is
 * screened before the library parses it, because the library would take a truncated listing for a whole one,
 * keep any number of refs, and damage names that are not UTF-8.
 */
import { getRemoteInfo2, type HttpClient, listServerRefs, type ServerRef } from "isomorphic-git";
import { REMOTE_BRANCHES_MAX } from "../../limits.ts";
import { sha256 } from "../../util/hash.ts";
import { isProblem } from "../../util/problem.ts";
import { escaped } from "../../util/wording.ts";
import { decodeText, encodeText } from "../bytes.ts";
import { isOid, type Oid } from "../object.ts";
import { notGit, notGitProtocol, sha256Repository, tooManyBranches } from "./errors.ts";
import type { GitHttp } from "./http.ts";
import { asciiPacket, type ByteStream, FLUSH, packet } from "./packets.ts";
import { readLines } from "./reply.ts";

export const BRANCH_PREFIX = "refs/heads/";
/** Bounds the lines of a reply that are not refs, such as capabilities. */
const OTHER_LINES_MAX = 256;
/** The most that the four hex digits of a packet's length can frame. */
const LINE_CHARACTERS_MAX = 0xffff - 5;
const PREAMBLE = packet("# service=git-upload-pack") + FLUSH;

export interface Listing {
  /** The branch that the remote's HEAD names, which need not exist. */
  readonly head: string | undefined;
  readonly branches: ReadonlyMap<string, Oid>;
}

/** Returns a text that changes whenever a branch moves, comes or goes. */
export function digestOfListing({ head, branches }: Listing): string {
  return sha256(JSON.stringify([head, [...branches]]));
}

export interface HostCapabilities {
  readonly protocolV2: boolean;
  /** The capabilities by name. In protocol v2 these include the features of `fetch` and `ls-refs`. */
  readonly offered: ReadonlySet<string>;
}

/** Asks the host what it can do. A host without protocol v2 lists its refs in the same reply. */
export async function discover(
  http: GitHttp,
): Promise<{ capabilities: HostCapabilities; listing?: Listing }> {
  const reply = PREAMBLE + (await screen(http, await http.discover()));
  const { protocolVersion, capabilities, refs } = await getRemoteInfo2(transport(reply)).catch(rethrow);
  if (capabilities["object-format"] === "sha256") throw sha256Repository();
  const features = [capabilities.fetch, capabilities["ls-refs"]].flatMap((value) =>
    typeof value === "string" ? value.split(" ") : [],
  );
  const offered = new Set([...Object.keys(capabilities), ...features]);
  // An unborn HEAD is not among the refs, so only this capability can name its branch.
  const headTarget = /^HEAD:(.*)/.exec(String(capabilities.symref))?.[1];
  return {
    capabilities: { protocolV2: protocolVersion === 2, offered },
    listing: refs && toListing(refs, headTarget),
  };
}

/** Lists the branches of a host that speaks protocol v2, in one request. */
export async function listRefs(http: GitHttp, { offered }: HostCapabilities): Promise<Listing> {
  // The library can ask for only one prefix, and not for an unborn HEAD.
  const extra = ["ref-prefix HEAD", ...(offered.has("unborn") ? ["unborn"] : [])].map(packet).join("");
  const post = async (command: string): Promise<string> =>
    screen(http, await http.post(command.slice(0, -FLUSH.length) + extra + FLUSH, true));
  // The library asks for the capabilities before each listing. They are known, so the host is not asked again.
  const options = { ...transport(packet("version 2"), post), prefix: BRANCH_PREFIX, symrefs: true };
  return toListing(await listServerRefs(options).catch(rethrow));
}

/** Makes the library's HTTP client, which answers its GET with `advertisement` and hands its POST to `post`. */
function transport(advertisement: string, post?: (command: string) => Promise<string>) {
  const http: HttpClient = {
    async request({ url, body }) {
      let command = "";
      for await (const chunk of body ?? []) command += decodeText(chunk);
      const reply = post && command ? await post(command) : advertisement;
      const headers = { "content-type": "application/x-git-upload-pack-advertisement" };
      return { url, statusCode: 200, statusMessage: "OK", headers, body: oneChunk(reply) };
    },
  };
  return { http, url: "https://unused.invalid" };
}

async function* oneChunk(text: string): AsyncGenerator<Uint8Array> {
  yield encodeText(text);
}

/** Reads a whole reply, and returns the packets that the library needs, with names escaped to ASCII. */
async function screen(http: GitHttp, reply: ByteStream): Promise<string> {
  const packets: string[] = [];
  let branches = 0;
  let others = 0;
  for await (const line of readLines(http, reply)) {
    if (line.startsWith(BRANCH_PREFIX, line.indexOf(" ") + 1) && !line.endsWith("^{}")) {
      if (++branches > REMOTE_BRANCHES_MAX) throw tooManyBranches();
    } else if (isUnwanted(line) || ++others > OTHER_LINES_MAX) continue;
    const ascii = line.replace(/[^\0 -[\]-~]/g, escaped);
    if (ascii.length > LINE_CHARACTERS_MAX) throw notGitProtocol();
    packets.push(asciiPacket(ascii));
  }
  return packets.join("");
}

/**
 * A prefix in the request is only a hint, so tags and other refs may come too. One that carries the
 * capabilities, after a NUL, must stay. The library cannot read the line that announces protocol v1.
 */
function isUnwanted(line: string): boolean {
  return /^\S+ refs\/[^\0]*$/.test(line) || line === "version 1";
}

function unescaped(name: string): string {
  return name.replace(/\\u(\w{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function toListing(refs: readonly ServerRef[], headTarget?: string): Listing {
  const branchName = (ref = ""): string | undefined =>
    ref.startsWith(BRANCH_PREFIX) ? unescaped(ref.slice(BRANCH_PREFIX.length)) : undefined;
  const branches = new Map<string, Oid>();
  for (const { ref, oid } of refs) {
    const name = branchName(ref);
    if (name === undefined) continue;
    if (!isOid(oid)) throw notGit("The host listed a branch without a SHA-1 commit id.");
    branches.set(name, oid);
  }
  const head = refs.find(({ ref }) => ref === "HEAD");
  const named = branchName(head?.target ?? headTarget);
  if (named !== undefined) return { head: named, branches };
  // A host that does not say which branch HEAD names still gives its commit.
  const atHead = [...branches].filter(([, oid]) => oid === head?.oid);
  return { head: atHead.length === 1 ? atHead[0][0] : undefined, branches };
}

/** The library's own errors quote the host's reply, which could echo a secret, so they are replaced. */
function rethrow(error: unknown): never {
  throw isProblem(error) ? error : notGitProtocol();
}
