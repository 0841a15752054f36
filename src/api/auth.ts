import { sha256 } from "../digest.ts";
import { Problem } from "../problem.ts";
import { readToken, SCOPES, type Scope, tokenMatches } from "../tokens.ts";
import { type Access, type Context, repositoryName } from "./route.ts";

type Caller = "admin" | { readonly repository: string; readonly name: string; readonly scope: Scope };

/**
 * Runs before anything else looks at a request, so a refusal shows nothing of what exists. Gives the name of a
 * scoped token.
 */
export async function authorize(context: Context, access: Access): Promise<string | undefined> {
  if (access === "public") return undefined;
  const caller = await authenticate(context);
  if (caller === "admin") return undefined;
  if (access === "admin") throw forbidden("Only the admin token may do this.");
  if (caller.repository !== repositoryName(context)) {
    throw forbidden(`This token is good for ${caller.repository} alone. Ask the admin for another.`);
  }
  if (SCOPES.indexOf(caller.scope) < SCOPES.indexOf(access)) {
    throw forbidden(`This token's scope is ${caller.scope}. Ask the admin for one with the scope ${access}.`);
  }
  return caller.name;
}

/** Who an action is done as: the token's name, or for the admin whoever the body names. */
export function actorOf(tokenName: string | undefined, given: string | undefined): string {
  if (tokenName && given && given !== tokenName)
    throw forbidden(`Only the admin may name an actor. This token acts as ${tokenName}.`);
  return tokenName ?? given ?? "admin";
}

export async function authenticate({ env, req }: Context): Promise<Caller> {
  const adminToken = env.BRANCHYARD_TOKEN?.trim();
  if (!adminToken) {
    throw unauthorized(
      "The service has no admin token, so it refuses everything. Set the secret BRANCHYARD_TOKEN.",
    );
  }
  const token = /^Bearer +(.+)$/i.exec(req.header("Authorization") ?? "")?.[1];
  if (!token) throw unauthorized("This route needs a token. Send the header Authorization: Bearer <token>.");
  if (tokenMatches(token, sha256(adminToken))) return "admin";

  const claim = readToken(token);
  const holder = claim && (await env.REPOSITORY.getByName(claim.repository).authenticate(claim.id, token));
  if (!claim || !holder)
    throw unauthorized("The token is wrong or was revoked. Ask the admin for a new one.");
  return { repository: claim.repository, ...holder };
}

function unauthorized(detail: string): Problem {
  return new Problem(401, "unauthorized", detail);
}

function forbidden(detail: string): Problem {
  return new Problem(403, "forbidden", detail);
}
