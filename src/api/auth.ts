import { readToken, SCOPES, tokenMatches } from "../auth/tokens.ts";
import { sha256 } from "../util/hash.ts";
import { currentRequest } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import { RateLimiter } from "../util/rate-limiter.ts";
import { clientAddress, perMinute, TooFast } from "./rates.ts";
import { type Access, type Caller, type Context, repositoryName } from "./route.ts";

const UNGUESSABLE_CHARACTERS = 32;

/** Each isolate counts these for itself, so that nothing global is on a request's path. */
const adminRequests = new RateLimiter();
const failures = new RateLimiter();

/** Runs before anything else looks at a request, so a refusal shows nothing of what exists. */
export async function authorize(context: Context, access: Access): Promise<Caller | undefined> {
  if (access === "public") return undefined;
  const caller = await authenticate(context);
  if (caller === "admin" || access === "token") return caller;
  if (access === "admin") throw forbidden("Only the admin token may do this.");
  if (caller.repository !== repositoryName(context)) {
    throw forbidden(`This token is good for ${caller.repository} alone. Ask the admin for another.`);
  }
  if (SCOPES.indexOf(caller.scope) < SCOPES.indexOf(access)) {
    throw forbidden(`This token's scope is ${caller.scope}. Ask the admin for one with the scope ${access}.`);
  }
  return caller;
}

/** Who an action is done as: the token's name, or for the admin whoever the body names. */
export function actorOf(tokenName: string | undefined, given: string | undefined): string {
  if (tokenName && given && given !== tokenName)
    throw forbidden(`Only the admin may name an actor. This token acts as ${tokenName}.`);
  return tokenName ?? given ?? "admin";
}

/** Counts the request against its token's rate, or a wrong token against its address. */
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
  // If the right guess still got in, the limit would stop no guessing. A long token cannot be guessed anyway.
  const lockedMs =
    token.length < UNGUESSABLE_CHARACTERS ? failures.waitMs(address, signInRate, Date.now()) : 0;
  if (lockedMs > 0) throw new TooFast(env, "signIn", lockedMs);

  if (tokenMatches(token, sha256(adminToken))) {
    const waitMs = adminRequests.take("admin", perMinute(env, "admin"), Date.now());
    if (waitMs > 0) throw new TooFast(env, "admin", waitMs);
    return "admin";
  }
  const claim = readToken(token);
  const holder =
    claim &&
    (await env.REPOSITORY.getByName(claim.repository).authenticate(claim.id, token, perMinute(env, "token")));
  if (!claim || !holder) {
    const waitMs = failures.take(address, signInRate, Date.now());
    if (waitMs > 0) throw new TooFast(env, "signIn", waitMs);
    throw unauthorized("The token is wrong or was revoked. Ask the admin for a new one.");
  }
  if (holder.waitMs > 0) throw new TooFast(env, "token", holder.waitMs);
  return { repository: claim.repository, name: holder.name, scope: holder.scope };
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
