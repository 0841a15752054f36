/** The sign-in page, and the redirects to and from it. */

import { adviceOn } from "../api/errors.ts";
import type { Context } from "../api/route.ts";
import { signInForge } from "../forge/sign-in.ts";
import { isProblem, keepProblem, Problem } from "../util/problem.ts";
import { Field, Notice } from "./components.tsx";
import { session, signInAttempt } from "./cookies.ts";
import { renderDocument } from "./document.tsx";
import type { Form } from "./form.ts";
import { Layout } from "./layout.tsx";
import { withQuery } from "./links.ts";
import { isRenewalDue, signInWithToken } from "./session.ts";
import { proseIn, sealForm } from "./unsent-form.ts";

export const SIGN_IN_PATHS = { begin: "/ui/sign-in", finish: "/ui/signed-in" };

export function showSignIn(context: Context, refusal?: Problem, next = context.req.query("next")): Response {
  const body = (
    <Layout>
      <form method="post" action={withQuery("/", { next })} class="panel sign-in stack">
        <h1>Sign in</h1>
        <Refusal problem={refusal} />
        <ForgeLink context={context} next={next} />
        <TokenField name="token" required />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="quiet">
          Use the admin token, which is the secret <code>BRANCHYARD_TOKEN</code> or the one that the server
          printed when it started. A token for one repository, or for a team's, works too.
        </p>
      </form>
    </Layout>
  );
  return context.html(
    renderDocument({ title: "Sign in", body }),
    refusal?.status ?? 200,
    refusal && adviceOn(refusal),
  );
}

/** Keeps a form that came after its sign-in had ended, so that it can be sent again. */
export function showUnsentForm(context: Context, form: Form, refusal?: Problem): Response {
  const body = (
    <Layout>
      <form method="post" class="panel sign-in stack">
        <h1>Sign in again</h1>
        <p>Your sign-in has ended, so nothing was done. What you typed is kept here.</p>
        <Refusal problem={refusal} />
        {proseIn(form).map((text) => (
          <blockquote class="prose">{text}</blockquote>
        ))}
        <input type="hidden" name="unsent" value={sealForm(context, form)} />
        <ForgeLink context={context} inNewTab />
        <TokenField name="signInToken" />
        <button type="submit" class="primary">
          Send it again
        </button>
      </form>
    </Layout>
  );
  return context.html(
    renderDocument({ title: "Sign in again", body }),
    refusal?.status ?? 401,
    refusal && adviceOn(refusal),
  );
}

function Refusal({ problem }: { problem?: Problem }) {
  return problem ? (
    <Notice tone="bad" role="alert">
      {problem.message}
    </Notice>
  ) : null;
}

function TokenField({ name, required }: { name: string; required?: boolean }) {
  return (
    <>
      {/* For password managers, which file a password under a name. */}
      <input name="username" autocomplete="username" value="branchyard" hidden />
      <Field label="Token">
        <input type="password" name={name} autocomplete="current-password" required={required} autofocus />
      </Field>
    </>
  );
}

/** A fault in the forge's variables is shown in the link's place, so that tokens still sign in. */
function ForgeLink({ context, next, inNewTab }: { context: Context; next?: string; inNewTab?: boolean }) {
  try {
    const forge = signInForge(context.env);
    return forge ? (
      <a
        class="button"
        href={withQuery(SIGN_IN_PATHS.begin, { next })}
        target={inNewTab ? "_blank" : undefined}
      >
        Sign in with {forge.title}
        {inNewTab && ", in a new tab"}
      </a>
    ) : null;
  } catch (error) {
    return <Notice tone="warn">{keepProblem(error).message}</Notice>;
  }
}

export async function signIn(context: Context, form: Form): Promise<Response> {
  const result = await signInWithToken(context, form.optional("token")).catch(keepProblem);
  if (isProblem(result)) return showSignIn(context, result);
  return context.redirect(dashboardPath(context.req.query("next")), 303);
}

export async function beginForgeSignIn(context: Context): Promise<Response> {
  const { env, req } = context;
  const forge = signInForge(env);
  if (!forge) return context.redirect("/", 303);
  const service = env.BRANCHYARD_URL?.trim().replace(/\/+$/, "") || new URL(req.url).origin;
  const { location, attempt } = await forge.begin(service + SIGN_IN_PATHS.finish);
  signInAttempt.write(context, { ...attempt, next: dashboardPath(req.query("next")) });
  return context.redirect(location, 303);
}

export async function finishForgeSignIn(context: Context): Promise<Response> {
  const attempt = signInAttempt.read(context);
  signInAttempt.clear(context);
  const forge = signInForge(context.env);
  if (!attempt || !forge) {
    const detail = "This sign-in was not started in this browser, or is over. Start it again.";
    return showSignIn(context, new Problem(401, "unauthorized", detail));
  }
  const caller = await forge.finish(attempt, new URL(context.req.url).searchParams).catch(keepProblem);
  if (isProblem(caller)) return showSignIn(context, caller);
  session.write(context, { caller });
  return context.redirect(attempt.next, 303);
}

/** Redirects to the sign-in page, which then leads back to the current page. */
export function askToSignIn(context: Context): Response {
  const { pathname, search } = new URL(context.req.url);
  const next = pathname === "/" ? undefined : pathname + search;
  if (isRenewalDue(context)) {
    // Clearing the cookie could undo another request's renewal, and a redirect with the cookie left could loop.
    const detail =
      "Your sign-in could not be renewed, perhaps because another tab has just renewed it. Reload this page, or sign in again.";
    return showSignIn(context, new Problem(401, "unauthorized", detail), next);
  }
  session.clear(context);
  return context.redirect(withQuery("/", { next }), 303);
}

/** Accepts only a dashboard path, so that a link to the sign-in page cannot lead on to another site. */
function dashboardPath(wanted = ""): string {
  const url = URL.parse(wanted, "http://dashboard");
  return url?.pathname.startsWith("/ui/") ? url.pathname + url.search : "/";
}
