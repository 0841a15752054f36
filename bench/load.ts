/**
 * Measures one service with many repositories: how soon a tick reaches them all, and how long a lease's renewal
 * waits.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { type Service, startService } from "../cli/service/local.ts";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { generate } from "./generate.ts";
import type { BenchRepository } from "./layout.ts";
import { type Fleet, type RepeatedRequest, registerFleet } from "./load-fleet.ts";
import { LoadHost } from "./load-host.ts";
import { conclude, printTable, seconds } from "./table.ts";

const MINUTE_MS = 60_000;
const RENEWAL_P99_MS_MAX = 250;
/** This is far more often than a runner renews, so that there are enough samples for a 99th percentile. */
const RENEW_EVERY_MS = 5000;
const REPORT_EVERY_MS = 2000;
/** The time from the start of the service to its first tick. */
const WARM_UP_MS = 15_000;
/** The large repository has this many commits, and as many files, for each repository of the fleet. */
const LARGE_PER_REPOSITORY = 100;

interface Sample {
  readonly atMs: number;
  readonly ms: number;
  /** The HTTP status, or 0 when no answer came. */
  readonly status: number;
}

interface Measures {
  readonly firstTickMs: number;
  readonly ticks: number;
  readonly portfolio: Sample;
  readonly renewals: readonly Sample[];
  readonly reports: readonly Sample[];
}

export async function measureLoad(count: number, given?: BenchRepository): Promise<void> {
  const size = Math.max(count * LARGE_PER_REPOSITORY, 1000);
  const large = given ?? generate({ commits: size, files: size, branches: 128 });
  const host = await LoadHost.start();
  const logged: string[] = [];
  const onLog = (text: string): void => {
    logged.push(...text.split("\n").filter((line) => line.includes('"level":"error"')));
  };
  const options = { data: scratchFolder("load").path, onLog };

  // No cron fires during the set-up, so the first tick finds most boards unread.
  const quiet = await startService(options);
  const fleet = await registerFleet(quiet, host, count, large).finally(() => quiet.stop());
  const firstTickMs = Math.ceil((Date.now() + WARM_UP_MS) / 1000) * 1000;
  const service = await startService({
    ...options,
    crons: [`${new Date(firstTickMs).getUTCSeconds()} * * * * *`],
  });
  const measures = await drive(service, fleet, firstTickMs).finally(() => service.stop());
  host.close();

  console.log(
    `${fleet.quiet.length} repositories, ${fleet.renewals.length} of them with a running phase, and ${fleet.reports.length} more whose reports are read.`,
  );
  conclude([...printTicks(host, fleet, measures), ...printRequests(measures), ...logged]);
}

/**
 * Sends the load. The portfolio is requested as the second tick fires, and the run ends with the minute in which
 * it is done.
 */
async function drive(service: Service, fleet: Fleet, firstTickMs: number): Promise<Measures> {
  let endMs = Infinity;
  // Requests go out by the clock, and not after each answer, so that a stall counts against every request that it
  // would delay.
  const repeat = async (requests: readonly RepeatedRequest[], everyMs: number): Promise<Sample[]> => {
    const samples: Promise<Sample>[] = [];
    for (let dueMs = Date.now(); dueMs < endMs; dueMs += everyMs / requests.length) {
      await until(dueMs);
      samples.push(perform(service, requests[samples.length % requests.length], dueMs));
    }
    return Promise.all(samples);
  };
  const repeating = Promise.all([
    repeat(fleet.renewals, RENEW_EVERY_MS),
    repeat(fleet.reports, REPORT_EVERY_MS),
  ]);
  await until(firstTickMs + MINUTE_MS);
  const portfolio = await perform(service, fleet.portfolio, Date.now());
  const ticks = Math.ceil((Date.now() - firstTickMs) / MINUTE_MS);
  endMs = firstTickMs + ticks * MINUTE_MS;
  const [renewals, reports] = await repeating;
  return { firstTickMs, ticks, portfolio, renewals, reports };
}

async function perform(
  { url }: Service,
  { method, path, token }: RepeatedRequest,
  atMs: number,
): Promise<Sample> {
  const ask = async (): Promise<number> => {
    const response = await fetch(url + path, { method, headers: { Authorization: `Bearer ${token}` } });
    await response.arrayBuffer();
    return response.status === 202 ? ask() : response.status;
  };
  // workerd closes a connection after five idle seconds, perhaps just as it is used again.
  const status = await ask()
    .catch(ask)
    .catch(() => 0);
  return { atMs, ms: Date.now() - atMs, status };
}

function until(atMs: number): Promise<void> {
  return sleep(Math.max(0, atMs - Date.now()));
}

/** Prints a table, and returns the targets that were missed. So does `printRequests`. */
function printTicks({ asked }: LoadHost, { quiet }: Fleet, { firstTickMs, ticks }: Measures): string[] {
  const rows = Array.from({ length: ticks }, (_, tick) => {
    const firedMs = firstTickMs + tick * MINUTE_MS;
    const delays = quiet
      .map((name) => (asked.get(name)?.find((atMs) => atMs >= firedMs) ?? Infinity) - firedMs)
      .filter((ms) => ms < MINUTE_MS);
    return {
      Tick: tick === 0 ? "1, which reads every board" : `${tick + 1}, beside the cold portfolio`,
      "Reached in its minute": delays.length,
      "The last after": seconds(Math.max(...delays)),
    };
  });
  printTable(rows);
  return rows.some((row) => row["Reached in its minute"] < quiet.length)
    ? ["Missed: a tick did not reach every repository within its minute."]
    : [];
}

function printRequests({ firstTickMs, portfolio, renewals, reports }: Measures): string[] {
  const during = renewals.filter(
    ({ atMs }) => atMs >= portfolio.atMs && atMs <= portfolio.atMs + portfolio.ms,
  );
  const sinceTick = (samples: readonly Sample[]): Sample[] =>
    samples.filter(({ atMs }) => atMs >= firstTickMs);
  const kinds = {
    "Renewals during the cold portfolio": during,
    "Renewals from the first tick on": sinceTick(renewals),
    "Reports from the first tick on": sinceTick(reports),
  };
  printTable(
    Object.entries(kinds).map(([What, samples]) => ({
      What,
      Count: samples.length,
      Median: `${percentile(samples, 50)} ms`,
      "99th percentile": `${percentile(samples, 99)} ms`,
      Slowest: `${percentile(samples, 100)} ms`,
    })),
  );
  const all = [portfolio, ...renewals, ...reports];
  const failed = all.filter(({ status }) => status !== 200);
  const errors = failed.filter(({ status }) => status >= 500).length;
  console.log(
    `The cold portfolio took ${seconds(portfolio.ms)}. Of ${all.length} requests, ${errors} got a 5xx, and ${failed.length - errors} failed in another way.`,
  );
  return [
    ...(failed.length > 0
      ? [`Missed: requests failed, with ${[...new Set(failed.map(({ status }) => status))]}.`]
      : []),
    ...(percentile(during, 99) < RENEWAL_P99_MS_MAX
      ? []
      : [`Missed: renewals are not under ${RENEWAL_P99_MS_MAX} ms at the 99th percentile.`]),
  ];
}

function percentile(samples: readonly Sample[], percent: number): number {
  const sorted = samples.map(({ ms }) => ms).sort((a, b) => a - b);
  return Math.round(sorted[Math.ceil((sorted.length * percent) / 100) - 1]);
}
