/** Who is signed in, and the token with which the dashboard calls the API for them. */

import { authenticate, tokenOfPerson } from "../api/auth.ts";
import type { Caller, Context } from "../api/route.ts";
import { signInForge } from "../forge/sign-in.ts";
import { isProblem, keepProblem, Problem } from "../util/problem.ts";
import { session } from "./cookies.ts";

const RENEWAL_MARGIN_MS = 300_000;

export interface SignedIn {
  readonly token: string;
  readonly caller: Caller;
}

/** A sign-in through the forge is renewed when it is about to run out. */
export async function readSession(context: Context): Promise<SignedIn | undefined> {
  const kept = session.read(context);
  if (!kept || "token" in kept) return kept;
  let { caller } = kept;
  const { name, renewal } = caller;
  const forge = signInForge(context.env);
  if (!forge) return undefined;
  if (renewal && isRenewalDue(context)) {
    // Another request of the same browser may have renewed it first, and its cookie must stand.
    const renewed = await forge.renew(name, renewal.refreshToken).catch(keepProblem);
    if (!isProblem(renewed)) {
      caller = renewed;
      session.write(context, { caller });
    }
  }
  return { token: tokenOfPerson(context.env, caller), caller };
}

/** Whether the request's cookie is one that another request of the same browser may be replacing. */
export function isRenewalDue(context: Context): boolean {
  const kept = session.read(context);
  const renewal = kept && !("token" in kept) && kept.caller.renewal;
  return !!renewal && Date.now() > renewal.untilMs - RENEWAL_MARGIN_MS;
}

export async function signInWithToken(context: Context, token: string | undefined): Promise<SignedIn> {
  if (!token) throw new Problem(401, "unauthorized", "The token is empty. Paste one in.");
  const signedIn = { token, caller: await authenticate(context, token) };
  session.write(context, signedIn);
  return signedIn;
}
