import { RateLimiter } from "../auth/rate-limiter.ts";
import { hashToken, readToken, SCOPES, tokenMatches } from "../auth/tokens.ts";
import { RepoSettings } from "../settings/repo-settings.ts";
import { currentRequest } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import { clientAddress, perMinute, RateLimited } from "./rate-limits.ts";
import { type Access, type Caller, type Context, repositoryName, settingsFromToken } from "./route.ts";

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
  const claim = readToken(token);
  const holder =
    claim &&
    (await env.REPOSITORY.getByName(claim.repository).authenticate(claim.id, token, perMinute(env, "token")));
  if (!claim || !holder) {
    const waitMs = failures.take(address, signInRate, Date.now());
    if (waitMs > 0) throw new RateLimited(env, "signIn", waitMs);
    throw unauthorized("The token is wrong or was revoked. Ask the admin for a new one.");
  }
  if (holder.waitMs > 0) throw new RateLimited(env, "token", holder.waitMs);
  settingsFromToken.set(context, new RepoSettings(holder.settings, env.BRANCHYARD_KEY));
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
