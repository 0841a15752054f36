/** The dashboard's routes. Whatever they do not match goes to the API. */

import { Hono, type MiddlewareHandler } from "hono";
import type { Env } from "../api/env.ts";
import type { Context } from "../api/route.ts";
import { trace } from "../api/trace.ts";
import { Problem } from "../util/problem.ts";
import type { App } from "./api.ts";
import { ICON, SCRIPTS, STYLE } from "./assets.ts";
import { session } from "./cookies.ts";
import { Form } from "./form.ts";
import { board } from "./pages/board.tsx";
import { card } from "./pages/card.tsx";
import { checkpoints } from "./pages/checkpoints.tsx";
import { conflict } from "./pages/conflict.tsx";
import { inbox } from "./pages/inbox.tsx";
import { phase } from "./pages/phase.tsx";
import { phases } from "./pages/phases.tsx";
import { planSession } from "./pages/plan-session.tsx";
import { plans } from "./pages/plans.tsx";
import { portfolio } from "./pages/portfolio/page.tsx";
import { queue } from "./pages/queue.tsx";
import { repositories } from "./pages/repositories.tsx";
import { run, runs } from "./pages/runs.tsx";
import { settings } from "./pages/settings/page.tsx";
import { teamTokens } from "./pages/tokens.tsx";
import { relayEvents, serveAction, servePage, showError } from "./serve.tsx";
import { beginForgeSignIn, finishForgeSignIn, SIGN_IN_PATHS, showSignIn, signIn } from "./sign-in.tsx";

const REPOSITORY = "/ui/:owner/:name";
const PAGES = [
  portfolio,
  conflict,
  queue,
  board,
  card,
  phases,
  phase,
  runs,
  run,
  plans,
  planSession,
  checkpoints,
  inbox,
  settings,
];

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  // With `no-referrer`, a browser would send forms with `Origin: null`.
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

const securityHeaders: MiddlewareHandler = async (context, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  if (!context.res.headers.has("Cache-Control")) context.header("Cache-Control", "no-store");
};

export function withDashboard(api: App): App {
  const app = new Hono<{ Bindings: Env }>({ strict: false });
  const on = (method: string, path: string, handle: (context: Context) => Response | Promise<Response>) =>
    app.on(method, path, trace, securityHeaders, handle);

  for (const { path, type, bytes } of [ICON, ...SCRIPTS, STYLE]) {
    const headers = { "Content-Type": type, "Cache-Control": "public, max-age=31536000, immutable" };
    on("GET", path, () => new Response(bytes, { headers }));
  }
  on("GET", "/", (context) =>
    session.read(context) ? servePage(api, context, repositories) : showSignIn(context),
  );
  on("POST", "/", async (context) => {
    const form = await Form.read(context);
    return form.optional("do") || form.optional("unsent")
      ? serveAction(api, context, repositories, form)
      : signIn(context, form);
  });
  on("POST", "/ui/sign-out", async (context) => {
    await Form.read(context);
    session.clear(context);
    return context.redirect("/", 303);
  });
  on("GET", `${REPOSITORY}/events`, (context) => relayEvents(api, context));
  on("GET", SIGN_IN_PATHS.begin, beginForgeSignIn);
  on("GET", SIGN_IN_PATHS.finish, finishForgeSignIn);
  const places = [
    ...PAGES.map((page) => ({ page, path: REPOSITORY + page.path })),
    { page: teamTokens, path: teamTokens.path },
  ];
  for (const { page, path } of places) {
    on("GET", path, (context) => servePage(api, context, page));
    if (page.actions)
      on("POST", path, async (context) => serveAction(api, context, page, await Form.read(context)));
  }
  on("GET", "/ui", (context) => context.redirect("/", 303));
  on("GET", "/ui/*", () => {
    throw new Problem(404, "page_not_found", "The dashboard has no such page. Check the address.");
  });
  app.all("*", ({ req, env, executionCtx }) => api.fetch(req.raw, env, executionCtx));
  return app.onError(showError);
}
