import { registryObject } from "../../durable/registry.ts";
import { RateLimiter } from "../auth/rate-limiter.ts";
import { hashToken, readTeamToken, readToken, tokenMatches } from "../auth/tokens.ts";
import type { Person } from "../forge/sign-in.ts";
import type { StoredSettings } from "../settings/repo-settings.ts";
import { RepoSettings } from "../settings/repo-settings.ts";
import { Vault } from "../settings/vault.ts";
import { currentRequest } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import type { Env } from "./env.ts";
import { clientAddress, perMinute, RateLimited } from "./rate-limits.ts";
import { requireScope, scopeOn } from "./rights.ts";
import {
  type Access,
  type Caller,
  type Context,
  repositoryName,
  repositoryObject,
  settingsFromToken,
} from "./route.ts";

const UNGUESSABLE_CHARACTERS = 32;
const PERSON_PREFIX = "byp.";

/** Each isolate counts these for itself, so that nothing global is on a request's path. */
const adminRequests = new RateLimiter();
const personRequests = new RateLimiter();
const failures = new RateLimiter();

/** Runs before anything else looks at a request, so a refusal shows nothing of what exists. */
export async function authorize(context: Context, access: Access): Promise<Caller | undefined> {
  if (access === "public") return undefined;
  const caller = await authenticate(context);
  if (caller === "admin" || access === "token") return caller;
  if (access === "admin") throw forbidden("Only the admin token may do this.");
  requireScope(caller, await scopeOn(context.env, caller, repositoryName(context)), access);
  return caller;
}

/** Returns the name under which an action is recorded: the token's name or, for the admin, the one in the body. */
export function actorOf(tokenName: string | undefined, given: string | undefined): string {
  if (tokenName && given && given !== tokenName)
    throw forbidden(`Only the admin may name an actor. This token acts as ${tokenName}.`);
  return tokenName ?? given ?? "admin";
}

/** Returns who holds the token. A request counts against its token's rate limit, and a wrong token against its address's. */
export async function authenticate(context: Context, token = bearerToken(context)): Promise<Caller> {
  const { env } = context;
  const adminToken = env.BRANCHYARD_TOKEN?.trim();
  if (!adminToken) {
    throw unauthorized(
      "The service has no admin token, so it refuses everything. Set the secret BRANCHYARD_TOKEN.",
    );
  }
  if (!token) throw unauthorized("This route needs a token. Send the header Authorization: Bearer <token>.");

  const address = currentRequest.getStore()?.address ?? clientAddress(context);
  const signInRate = perMinute(env, "signIn");
  // A locked address is refused even with the right token, or the limit would not stop guessing. Long tokens are exempt,
  // since they cannot be guessed.
  const lockedMs =
    token.length < UNGUESSABLE_CHARACTERS ? failures.waitMs(address, signInRate, Date.now()) : 0;
  if (lockedMs > 0) throw new RateLimited(env, "signIn", lockedMs);

  if (tokenMatches(token, hashToken(adminToken))) {
    const waitMs = adminRequests.take("admin", perMinute(env, "admin"), Date.now());
    if (waitMs > 0) throw new RateLimited(env, "admin", waitMs);
    return "admin";
  }
  const holder = await holderOf(context, token);
  if (!holder) {
    const waitMs = failures.take(address, signInRate, Date.now());
    if (waitMs > 0) throw new RateLimited(env, "signIn", waitMs);
    throw unauthorized("The token is wrong or was revoked. Ask the admin for a new one.");
  }
  if (holder.waitMs > 0) throw new RateLimited(env, "token", holder.waitMs);
  if (holder.settings) settingsFromToken.set(context, new RepoSettings(holder.settings, env.BRANCHYARD_KEY));
  return holder.caller;
}

/** Returns the token with which the dashboard calls the API for a person. It never leaves the service. */
export function tokenOfPerson(env: Env, { name, accessToken }: Person): string {
  return PERSON_PREFIX + personVault(env).seal(JSON.stringify({ name, accessToken }));
}

/** The settings come along where they cost no further wait, since nearly every request needs them next. */
async function holderOf(
  context: Context,
  token: string,
): Promise<{ caller: Caller; waitMs: number; settings?: StoredSettings } | undefined> {
  const { env, req } = context;
  const rate = perMinute(env, "token");
  const claim = readToken(token);
  if (claim) {
    const { repository, id } = claim;
    const holder = await env.REPOSITORY.getByName(repository).authenticate(id, token, rate);
    if (!holder) return undefined;
    const { name, scope, waitMs, settings } = holder;
    return { caller: { repository, name, scope }, waitMs, settings };
  }
  const teamId = readTeamToken(token);
  if (teamId) {
    const [holder, settings] = await Promise.all([
      registryObject(env).authenticate(teamId, token, rate),
      req.param("owner")
        ? repositoryObject(context)
            .settings()
            .catch(() => undefined)
        : undefined,
    ]);
    if (!holder) return undefined;
    const { name, scope, repositories, waitMs } = holder;
    return { caller: { name, scope, repositories }, waitMs, settings };
  }
  const person = personIn(env, token);
  return person && { caller: person, waitMs: personRequests.take(person.name, rate, Date.now()) };
}

function personIn(env: Env, token: string): Person | undefined {
  if (!token.startsWith(PERSON_PREFIX)) return undefined;
  try {
    return JSON.parse(personVault(env).open(token.slice(PERSON_PREFIX.length)));
  } catch {
    return undefined;
  }
}

/** No repository's name holds a space, so none shares this key. */
function personVault(env: Env): Vault {
  return new Vault(env.BRANCHYARD_KEY, "person token");
}

function bearerToken({ req }: Context): string | undefined {
  return /^Bearer +(.+)$/i.exec(req.header("Authorization") ?? "")?.[1];
}

function unauthorized(detail: string): Problem {
  return new Problem(401, "unauthorized", detail);
}

function forbidden(detail: string): Problem {
  return new Problem(403, "forbidden", detail);
}
