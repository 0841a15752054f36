/**
 * Serves a page to a signed-in user. Runs the action if a form was posted, and then renders the page, its
 * progress or its error.
 */

import type { Child } from "hono/jsx";
import { scopeOn } from "../api/rights.ts";
import { type Context, RepositoryParams, repositoryName } from "../api/route.ts";
import { logFailure } from "../util/log.ts";
import { internalError, isProblem, keepProblem, Problem, type ProblemStatus } from "../util/problem.ts";
import { validate } from "../util/validation.ts";
import { Api, type App, StillWorking } from "./api.ts";
import { Notice, Working } from "./components.tsx";
import { flash, session } from "./cookies.ts";
import { renderDocument } from "./document.tsx";
import { Form } from "./form.ts";
import { Layout, readNavigation } from "./layout.tsx";
import { homeOf, withQuery } from "./links.ts";
import type { ActionResult, Page, PageContent, PageRequest } from "./page.ts";
import type { SignedIn } from "./session.ts";
import { readSession, signInWithToken } from "./session.ts";
import { askToSignIn, showUnsentForm } from "./sign-in.tsx";
import { openForm } from "./unsent-form.ts";

const TITLES: Partial<Record<ProblemStatus, string>> = {
  403: "Not allowed",
  404: "Not found",
  429: "Too many requests",
  502: "The repository cannot be read",
};

export async function servePage(app: App, context: Context, page: Page): Promise<Response> {
  const signedIn = await readSession(context);
  return signedIn ? render(app, context, page, signedIn) : askToSignIn(context);
}

/** A form that finds its sign-in ended is handed back, and comes again as the field `unsent`, perhaps with a token. */
export async function serveAction(app: App, context: Context, page: Page, posted: Form): Promise<Response> {
  const form = posted.optional("unsent") ? openForm(context, posted.text("unsent")) : posted;
  const token = posted.optional("signInToken");
  const signedIn = await (token ? signInWithToken(context, token) : readSession(context)).catch(keepProblem);
  if (!signedIn || isProblem(signedIn)) return showUnsentForm(context, form, signedIn);
  return render(app, context, page, signedIn, form).catch((error) =>
    isProblem(error) && error.status === 401 ? showUnsentForm(context, form) : Promise.reject(error),
  );
}

async function render(
  app: App,
  context: Context,
  page: Page,
  { token, caller }: SignedIn,
  form?: Form,
): Promise<Response> {
  const repository = repositoryIn(context);
  const api = new Api(app, context, token);
  const request: PageRequest = {
    caller,
    mayWrite: !!repository && (await scopeOn(context.env, caller, repository)) === "write",
    api: repository ? api.of(repository) : api,
    home: repository ? homeOf(repository) : "/",
    params: context.req.param(),
    query: new URL(context.req.url).searchParams,
    submitted: form ?? new Form(),
  };
  const result = form && (await runAction(context, page, request, form).catch(asProblem));
  if (result instanceof Response) return result;
  const refusal = isProblem(result) ? result : undefined;
  if (refusal?.status === 401) throw refusal;
  const navigation = repository ? await readNavigation(request.api, repository) : undefined;
  const { title, body, status } = await contentOf(page, { ...request, refusal });
  const notice = isProblem(result) ? (
    <Notice tone="bad" role="alert">
      {result.message}
    </Notice>
  ) : (
    (result?.answer ?? takeFlash(context))
  );
  const laidOut = (
    <Layout caller={caller} navigation={navigation} path={page.path} notice={notice}>
      {body}
      {context.env.BRANCHYARD_WATCH === "true" && <span data-busy="" hidden />}
    </Layout>
  );
  const working = status === 202;
  const document = { title: repository ? `${title} · ${repository}` : title, body: laidOut, working };
  return context.html(renderDocument(document), refusal?.status ?? status);
}

/** Relays the API's event stream to a browser's `EventSource`, which can send a cookie but no token. */
export async function relayEvents(app: App, context: Context): Promise<Response> {
  const kept = await readSession(context);
  // This status tells an `EventSource` not to connect again.
  if (!kept) return context.body(null, 204);
  const { req } = context;
  const api = new Api(app, context, kept.token).of(repositoryIn(context) ?? "");
  const stream = await api.fetch(withQuery("/events", { cursor: req.query("cursor") }), {
    headers: { Accept: "text/event-stream", "Last-Event-ID": req.header("Last-Event-ID") ?? "" },
  });
  // Through the context, so that the cookie of a renewed sign-in goes with it.
  return context.newResponse(stream.body, stream);
}

/** Renders an error that was thrown outside a page's own code. */
export function showError(error: Error, context: Context): Response {
  const problem = asProblem(error);
  if (problem.status === 401) return askToSignIn(context);
  const { title, body } = errorContent(problem, <a href="/">Go to the repositories</a>);
  const laidOut = <Layout caller={session.read(context)?.caller}>{body}</Layout>;
  return context.html(renderDocument({ title, body: laidOut }), problem.status);
}

/**
 * Returns the repository that the URL names. It is validated first, since it goes into the API's path
 * unescaped.
 */
function repositoryIn(context: Context): string | undefined {
  if (context.req.param("owner") === undefined) return undefined;
  validate(RepositoryParams, context.req.param(), "invalid_path");
  return repositoryName(context);
}

async function runAction(
  context: Context,
  { actions = {} }: Page,
  request: PageRequest,
  form: Form,
): Promise<Response | Pick<ActionResult, "answer">> {
  const name = form.text("do");
  if (!Object.hasOwn(actions, name))
    throw new Problem(422, "invalid_request", "This page has no such action. Reload it, and try again.");
  const { to = "#main", flash: text, answer } = await actions[name](request, form);
  if (answer) return { answer };
  if (text) flash.write(context, text);
  const { pathname, search } = new URL(context.req.url);
  return context.redirect(to.startsWith("#") ? pathname + search + to : to, 303);
}

async function contentOf(
  page: Page,
  request: PageRequest,
): Promise<PageContent & { status: 200 | 202 | ProblemStatus }> {
  try {
    return { ...(await page.show(request)), status: 200 };
  } catch (error) {
    if (error instanceof StillWorking)
      return { title: "Working", body: <Working progress={error.progress} />, status: 202 };
    const problem = asProblem(error);
    if (problem.status === 401) throw problem;
    return { ...errorContent(problem, page.remedy?.(request, problem)), status: problem.status };
  }
}

function errorContent({ status, message }: Problem, remedy: Child): PageContent {
  const title = TITLES[status] ?? "This cannot be shown";
  const body = (
    <div class="narrow stack" data-key="error">
      <h1>{title}</h1>
      <Notice tone="bad">{message}</Notice>
      {remedy}
    </div>
  );
  return { title, body };
}

function takeFlash(context: Context): Child {
  const text = flash.read(context);
  if (!text) return undefined;
  flash.clear(context);
  return (
    <Notice tone="good" role="status">
      {text}
    </Notice>
  );
}

function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  logFailure("page", error);
  return internalError();
}
