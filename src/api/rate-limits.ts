/** The rate limits: how they are set, whom they count, and how they refuse. */

import { PER_MINUTE_MAX } from "../limits.ts";
import { logEvent } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import type { Env } from "./env.ts";
import type { Context } from "./route.ts";

const RATES = {
  admin: { variable: "BRANCHYARD_ADMIN_RATE", counted: "requests with the admin token" },
  token: { variable: "BRANCHYARD_TOKEN_RATE", counted: "requests with this token" },
  signIn: { variable: "BRANCHYARD_SIGN_IN_RATE", counted: "wrong tokens from this address" },
} as const;

type Rate = keyof typeof RATES;

const ADDRESS_CHARACTERS_MAX = 64;
const misspelt = new Set<Rate>();

export class RateLimited extends Problem {
  constructor(env: Env, rate: Rate, waitMs: number) {
    const { variable, counted } = RATES[rate];
    const seconds = Math.ceil(waitMs / 1000);
    const limit = perMinute(env, rate).toLocaleString("en");
    super(
      429,
      rate === "signIn" ? "too_many_sign_ins" : "too_many_requests",
      `There were too many ${counted}: the limit is ${limit} a minute. Wait ${seconds} s, or ask the admin to raise ${variable}.`,
      seconds,
    );
  }
}

/** Reads a rate limit. A malformed variable must neither lift the limit nor stop the service, so the default applies. */
export function perMinute(env: Env, rate: Rate): number {
  const { variable } = RATES[rate];
  const given = String(env[variable] ?? "").trim();
  if (/^\d{1,9}$/.test(given)) return Number(given);
  if (given && !misspelt.has(rate)) {
    misspelt.add(rate);
    const detail = `${variable} must be a whole number, so ${PER_MINUTE_MAX[rate]} applies. Set it to a number a minute, or to 0 for no limit.`;
    logEvent("variable_ignored", { detail });
  }
  return PER_MINUTE_MAX[rate];
}

/**
 * Returns the address under which a client's wrong tokens are counted. A client can send any header, so only the one
 * named in `BRANCHYARD_ADDRESS_HEADER` is believed, and without it all clients count as one. In a list, the last entry
 * is the one that the nearest proxy added.
 */
export function clientAddress({ env, req }: Context): string {
  const header = env.BRANCHYARD_ADDRESS_HEADER?.trim() ?? "";
  const list = (/^[\w-]+$/.test(header) && req.header(header)) || "";
  const address = list.slice(list.lastIndexOf(",") + 1).trim();
  return ipv6Network(address) ?? address.slice(0, ADDRESS_CHARACTERS_MAX);
}

/** Returns the first 64 bits of an IPv6 address, since one subscriber holds all the addresses that share them. */
function ipv6Network(address: string): string | undefined {
  // The form `::ffff:192.0.2.1` is an IPv4 address.
  if (address.includes(".") || !URL.canParse(`http://[${address}]`)) return undefined;
  const [head, tail = []] = address.split("::").map((part) => part.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16))
    .join(":");
}
