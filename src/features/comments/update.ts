/**
 * Brings the comments on pull requests up to date. The forge is the record: nothing is posted before its comments
 * have been read, so losing our own records costs only that reading.
 */

import type { Report } from "../../analysis/report/schema.ts";
import type { Notice } from "../../chat/message.ts";
import type { Forge } from "../../forge/forge.ts";
import { ForgeRefusal } from "../../forge/http.ts";
import { sha256 } from "../../util/hash.ts";
import { COMMENT_MARKER, commentsFor, type WantedComment } from "./wording.ts";

/** Each pull request takes about two requests, and Cloudflare's free plan allows 50. */
const PULLS_AT_ONCE = 10;
/** A write that got no reply may still be on its way, and the forge would not list it yet. */
const UNANSWERED_WAIT_MS = 2 * 60_000;
const REFUSED_WAIT_MS = 15 * 60_000;
const DIGEST_DIGITS = 16;

/** For each pull request, either the digest of the comment that is known to be up to date, or when to try again. */
export type CommentRecords = Readonly<Record<number, { readonly digest?: string; readonly dueMs?: number }>>;

export interface CommentPorts {
  readonly forge: Forge;
  /** Goes into each digest, so that the records lapse when the settings name another repository. */
  readonly repositoryAddress: string;
  now(): number;
  readRecords(): Promise<CommentRecords>;
  writeRecords(records: CommentRecords): Promise<void>;
  file(notice: Notice): Promise<void>;
}

/** Throws if the forge is down. The next call then does what is left. */
export async function updateComments(report: Report, ports: CommentPorts): Promise<void> {
  const { forge, repositoryAddress, now, readRecords, writeRecords } = ports;
  const known = await readRecords();
  const all = commentsFor(report, forge.pullSign).map((wanted) => ({
    ...wanted,
    digest: sha256(repositoryAddress + wanted.body()).slice(0, DIGEST_DIGITS),
    dueMs: known[wanted.pull]?.dueMs ?? 0,
  }));
  // Those that have failed go last, so that they cannot crowd the others out.
  const due = all
    .filter(({ pull, digest, dueMs }) => known[pull]?.digest !== digest && dueMs <= now())
    .sort((a, b) => a.dueMs - b.dueMs || Number(b.hasConflicts) - Number(a.hasConflicts))
    .slice(0, PULLS_AT_ONCE);
  if (due.length === 0) return;

  const open = new Set(all.map(({ pull }) => String(pull)));
  let records: CommentRecords = Object.fromEntries(
    Object.entries(known).filter(([pull, { dueMs = 0 }]) => open.has(pull) || dueMs > now()),
  );
  const note = (pull: number, entry: CommentRecords[number]): Promise<void> => {
    records = { ...records, [pull]: entry };
    return writeRecords(records);
  };
  let ownId: Promise<number> | undefined;
  for (const wanted of due) {
    const { pull, digest } = wanted;
    try {
      ownId ??= forge.ownId();
      await update(forge, await ownId, wanted, () => note(pull, { dueMs: now() + UNANSWERED_WAIT_MS }));
      await note(pull, { digest });
    } catch (error) {
      if (!(error instanceof ForgeRefusal)) throw error;
      await note(pull, { dueMs: now() + REFUSED_WAIT_MS });
      await ports.file(refusalNotice(error, now()));
    }
  }
}

async function update(
  forge: Forge,
  ownId: number,
  wanted: WantedComment,
  beforeWrite: () => Promise<void>,
): Promise<void> {
  const { pull, hasConflicts } = wanted;
  const body = wanted.body();
  const own = (await forge.comments(pull)).find(
    (comment) => comment.authorId === ownId && comment.body.startsWith(COMMENT_MARKER),
  );
  if (own ? own.body.replaceAll("\r", "").trim() === body : !hasConflicts) return;
  await beforeWrite();
  await (own ? forge.editComment(pull, own.id, body) : forge.postComment(pull, body));
}

/** The key holds the date, so at most one such notice is filed in a day. */
function refusalNotice({ message }: ForgeRefusal, nowMs: number): Notice {
  return {
    key: `comments ${new Date(nowMs).toDateString()}`,
    kind: "refusal",
    title: "a pull request's comment cannot be written",
    body: message,
  };
}
