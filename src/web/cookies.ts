/** The dashboard's cookies. Each is encrypted under `BRANCHYARD_KEY`, and the API reads none. */

import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Caller, Context } from "../api/route.ts";
import type { SignedInPerson, SignInAttempt } from "../forge/sign-in.ts";
import { Vault } from "../settings/vault.ts";
import { Problem } from "../util/problem.ts";

class SealedCookie<Value> {
  constructor(
    private readonly name: string,
    private readonly seconds: number,
  ) {}

  /** Returns `undefined` if the cookie is absent, forged, expired, or encrypted under another key. */
  read(context: Context): Value | undefined {
    const sealed = getCookie(context, this.name, optionsFor(context).prefix);
    if (!sealed) return undefined;
    try {
      const { value, untilMs } = JSON.parse(this.#vault(context).open(sealed));
      return Date.now() < untilMs ? value : undefined;
    } catch {
      return undefined;
    }
  }

  write(context: Context, value: Value): void {
    if (!context.env.BRANCHYARD_KEY) {
      const detail =
        "The dashboard encrypts its cookie, and BRANCHYARD_KEY is not set. Set it with: npx wrangler secret put BRANCHYARD_KEY.";
      throw new Problem(409, "key_missing", detail);
    }
    const sealed = this.#vault(context).seal(
      JSON.stringify({ value, untilMs: Date.now() + 1000 * this.seconds }),
    );
    setCookie(context, this.name, sealed, { ...optionsFor(context), maxAge: this.seconds });
  }

  clear(context: Context): void {
    deleteCookie(context, this.name, optionsFor(context));
  }

  /** No repository's name holds a space, so each cookie gets a key that no repository shares. */
  #vault({ env }: Context): Vault {
    return new Vault(env.BRANCHYARD_KEY, `cookie ${this.name}`);
  }
}

/** `SameSite` is `Lax`, so that someone who follows a link from chat arrives signed in. */
function optionsFor({ req }: Context) {
  const secure = req.url.startsWith("https:") || req.header("X-Forwarded-Proto") === "https";
  return { path: "/", httpOnly: true, sameSite: "Lax", secure, prefix: secure ? "host" : undefined } as const;
}

/** `caller` decides only which controls are shown. The API checks the token, or the person's rights, on each call. */
export const session = new SealedCookie<{ token: string; caller: Caller } | { caller: SignedInPerson }>(
  "branchyard-session",
  7 * 24 * 3600,
);

/** Ties the forge's answer to the browser that asked for it. */
export const signInAttempt = new SealedCookie<SignInAttempt & { next: string }>("branchyard-sign-in", 600);

/** The message that an action leaves for the page that follows it. */
export const flash = new SealedCookie<string>("branchyard-receipt", 30);
