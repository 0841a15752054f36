/**
 * Brings the guard's statuses up to date. The forge is the record: a status that is not known here is read from it
 * before it is written, so losing our own records costs only that reading.
 */

import { ForgeRefusal } from "../../forge/http.ts";
import type { CommitStatus, StatusApi, WriteRate } from "../../forge/statuses/statuses.ts";
import { GUARD_STATUS } from "../../forge/statuses/statuses.ts";
import type { Oid } from "../../git/object.ts";
import { sha256 } from "../../util/hash.ts";
import type { WantedStatus } from "./verdict.ts";

/** A head takes up to four requests, and Cloudflare's free plan allows 50 in one invocation. */
const HEADS_AT_ONCE = 10;
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** Where statuses lapse, one that blocks a merge is read again after this long, which is at each tick. */
const TRUSTED_MS = 45_000;
const DIGEST_DIGITS = 12;

/** The share of an hour's writes that each kind of change may use. The rest is kept for the more urgent kinds. */
const SHARES = { takesBackSuccess: 1, changesState: 0.8, rewords: 0.4 };

/** What the forge was last known to hold. It has no `digest` while that is not known. */
interface StatusRecord {
  readonly state?: CommitStatus["state"];
  readonly digest?: string;
  readonly seenMs?: number;
  readonly refusedMs?: number;
}

export interface GuardRecords {
  readonly heads: Readonly<Record<Oid, StatusRecord>>;
  /** When each write of the last hour was sent, on a forge that limits them. */
  readonly writesMs: readonly number[];
}

export const NO_GUARD_RECORDS: GuardRecords = { heads: {}, writesMs: [] };

export interface GuardPorts {
  readonly statuses: StatusApi;
  /** Goes into each digest, so that the records lapse when the settings name another repository. */
  readonly repositoryAddress: string;
  now(): number;
  readRecords(): GuardRecords;
  writeRecords(records: GuardRecords): void;
}

/**
 * Updates the few statuses that are most urgent, and returns whether more are due. Throws if the forge is down or
 * refuses, and the next call then does what is left.
 */
export async function updateStatuses(all: readonly WantedStatus[], ports: GuardPorts): Promise<boolean> {
  const { statuses, repositoryAddress, now } = ports;
  const stored = ports.readRecords();
  const heads = Object.fromEntries(all.map(({ sha }) => [sha, stored.heads[sha] ?? {}]));
  const writesMs = stored.writesMs.filter((sentMs) => sentMs > now() - HOUR_MS);
  const recordOf = ({ state, description, url }: CommitStatus): StatusRecord => ({
    state,
    digest: sha256(JSON.stringify([repositoryAddress, state, description, url])).slice(0, DIGEST_DIGITS),
    seenMs: now(),
  });
  const isKnown = ({ digest, state, seenMs = 0 }: StatusRecord): boolean =>
    !!digest && !(statuses.lapses && state !== "success" && seenMs < now() - TRUSTED_MS);
  const isCurrent = ({ sha, status }: WantedStatus): boolean =>
    isKnown(heads[sha]) && heads[sha].digest === recordOf(status).digest;
  const share = ({ sha, status }: WantedStatus): number => shareOf(heads[sha].state, status.state);
  const mayWrite = (wanted: WantedStatus): boolean => hasRoom(statuses.rate, writesMs, share(wanted), now());
  const earlier = (time: "refusedMs" | "seenMs", a: WantedStatus, b: WantedStatus): number =>
    (heads[a.sha][time] ?? 0) - (heads[b.sha][time] ?? 0);

  // A head that was refused goes last, so that it cannot keep the others waiting.
  const due = all
    .filter((wanted) => !isCurrent(wanted) && mayWrite(wanted))
    .sort((a, b) => earlier("refusedMs", a, b) || share(b) - share(a) || earlier("seenMs", a, b));
  if (due.length === 0) return false;
  try {
    for (const wanted of due.slice(0, HEADS_AT_ONCE)) await update(wanted);
  } finally {
    ports.writeRecords({ heads, writesMs });
  }
  return due.length > HEADS_AT_ONCE;

  async function update(wanted: WantedStatus): Promise<void> {
    const { sha, status } = wanted;
    try {
      if (!isKnown(heads[sha])) {
        const found = await statuses.read(sha, GUARD_STATUS);
        heads[sha] = found ? recordOf(found) : {};
      }
      if (isCurrent(wanted) || !mayWrite(wanted)) return;
      // If the reply is lost, or this object crashes, the status is read again.
      heads[sha] = {};
      if (statuses.rate) writesMs.push(now());
      ports.writeRecords({ heads, writesMs });
      await statuses.write(wanted, GUARD_STATUS, status);
      heads[sha] = recordOf(status);
    } catch (error) {
      if (error instanceof ForgeRefusal) heads[sha] = { refusedMs: now() };
      throw error;
    }
  }
}

/** A status that is not known may be a success. */
function shareOf(known: CommitStatus["state"] | undefined, wanted: CommitStatus["state"]): number {
  if (known === wanted) return SHARES.rewords;
  return wanted !== "success" && (known ?? "success") === "success"
    ? SHARES.takesBackSuccess
    : SHARES.changesState;
}

function hasRoom(
  rate: WriteRate | undefined,
  writesMs: readonly number[],
  share: number,
  nowMs: number,
): boolean {
  if (!rate) return true;
  const lastMinute = writesMs.filter((sentMs) => sentMs > nowMs - MINUTE_MS);
  return lastMinute.length < rate.perMinute && writesMs.length < share * rate.perHour;
}
