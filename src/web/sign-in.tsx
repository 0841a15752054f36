/** The sign-in page, and the redirects to and from it. */
import { authenticate } from "../api/auth.ts";
import { adviceOn } from "../api/errors.ts";
import type { Context } from "../api/route.ts";
import { isProblem, Problem } from "../util/problem.ts";
import { Field, Notice } from "./components.tsx";
import { session } from "./cookies.ts";
import { renderDocument } from "./document.tsx";
import type { Form } from "./form.ts";
import { Layout } from "./layout.tsx";
import { withQuery } from "./links.ts";

export function showSignIn(context: Context, refusal?: Problem): Response {
  const body = (
    <Layout>
      <form method="post" class="panel sign-in stack">
        <h1>Sign in</h1>
        {refusal && (
          <Notice tone="bad" role="alert">
            {refusal.message}
          </Notice>
        )}
        {/* For password managers, which file a password under a name. */}
        <input name="username" autocomplete="username" value="branchyard" hidden />
        <Field label="Token">
          <input type="password" name="token" autocomplete="current-password" required autofocus />
        </Field>
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="quiet">
          Use the admin token, which is the secret <code>BRANCHYARD_TOKEN</code> or the one that the server
          printed when it started. A token for one repository works too.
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

export async function signIn(context: Context, form: Form): Promise<Response> {
  try {
    const token = form.optional("token");
    if (!token) throw new Problem(401, "unauthorized", "The token is empty. Paste one in.");
    session.write(context, { token, caller: await authenticate(context, token) });
  } catch (error) {
    if (isProblem(error)) return showSignIn(context, error);
    throw error;
  }
  return context.redirect(dashboardPath(context.req.query("next")), 303);
}

/** Redirects to the sign-in page, which then leads back to the current page. */
export function askToSignIn(context: Context): Response {
  const { pathname, search } = new URL(context.req.url);
  session.clear(context);
  return context.redirect(withQuery("/", { next: pathname === "/" ? undefined : pathname + search }), 303);
}

/** Accepts only a dashboard path, so that a link to the sign-in page cannot lead on to another site. */
function dashboardPath(wanted = ""): string {
  const url = URL.parse(wanted, "http://dashboard");
  return url?.pathname.startsWith("/ui/") ? url.pathname + url.search : "/";
}
