/**
 * Serves a page to a signed-in user. Runs the action if a form was posted, and then renders the page, its
 * progress or its error.
 */
import type { Child } from "hono/jsx";
import { type Context, RepositoryParams, repositoryName } from "../api/route.ts";
import { logFailure } from "../util/log.ts";
import { internalError, isProblem, Problem, type ProblemStatus } from "../util/problem.ts";
import { validate } from "../util/validation.ts";
import { Api, type App, StillWorking } from "./api.ts";
import { receipt, session } from "./cookies.ts";
import { renderDocument } from "./document.tsx";
import { Form } from "./form.ts";
import { Frame, takeBearings } from "./frame.tsx";
import { homeOf, withQuery } from "./links.ts";
import type { Page, View, Visit } from "./page.ts";
import { Notice, Working } from "./parts.tsx";
import { askToSignIn } from "./sign-in.tsx";

const TITLES: Partial<Record<ProblemStatus, string>> = {
  403: "Not allowed",
  404: "Not found",
  429: "Too many requests",
  502: "The repository cannot be read",
};

export async function servePage(app: App, context: Context, page: Page, form?: Form): Promise<Response> {
  const signedIn = session.read(context);
  if (!signedIn) return askToSignIn(context);
  const { token, caller } = signedIn;
  const repository = repositoryIn(context);
  const api = new Api(app, context, token);
  const visit: Visit = {
    caller,
    mayWrite: caller === "admin" || caller.scope === "write",
    api: repository ? api.of(repository) : api,
    home: repository ? homeOf(repository) : "/",
    params: context.req.param(),
    query: new URL(context.req.url).searchParams,
    typed: form ?? new Form(),
  };
  const refusal = form && (await act(context, page, visit, form).catch(asProblem));
  if (refusal instanceof Response) return refusal;

  const bearings = repository ? await takeBearings(visit.api, repository) : undefined;
  const { title, body, status } = await viewOf(page, visit);
  const notice = refusal ? (
    <Notice tone="bad" role="alert">
      {refusal.message}
    </Notice>
  ) : (
    takeReceipt(context)
  );
  const framed = (
    <Frame caller={caller} bearings={bearings} path={page.path} notice={notice}>
      {body}
    </Frame>
  );
  const working = status === 202;
  const document = { title: repository ? `${title} · ${repository}` : title, body: framed, working };
  return context.html(renderDocument(document), refusal?.status ?? status);
}

/** Relays the API's event stream to a browser's `EventSource`, which can send a cookie but no token. */
export function relayEvents(app: App, context: Context): Promise<Response> | Response {
  const signedIn = session.read(context);
  // This status tells an `EventSource` not to connect again.
  if (!signedIn) return context.body(null, 204);
  const { req } = context;
  const api = new Api(app, context, signedIn.token).of(repositoryIn(context) ?? "");
  return api.fetch(withQuery("/events", { cursor: req.query("cursor") }), {
    headers: { Accept: "text/event-stream", "Last-Event-ID": req.header("Last-Event-ID") ?? "" },
  });
}

/** Renders an error that was thrown outside a page's own code. */
export function showError(error: Error, context: Context): Response {
  const problem = asProblem(error);
  if (problem.status === 401) return askToSignIn(context);
  const { title, body } = errorView(problem, <a href="/">Go to the repositories</a>);
  const framed = <Frame caller={session.read(context)?.caller}>{body}</Frame>;
  return context.html(renderDocument({ title, body: framed }), problem.status);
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

async function act(context: Context, { actions = {} }: Page, visit: Visit, form: Form): Promise<Response> {
  const name = form.text("do");
  if (!Object.hasOwn(actions, name))
    throw new Problem(422, "invalid_request", "This page has no such action. Reload it, and try again.");
  const { to = "#main", receipt: said } = await actions[name](visit, form);
  if (said) receipt.write(context, said);
  const { pathname, search } = new URL(context.req.url);
  return context.redirect(to.startsWith("#") ? pathname + search + to : to, 303);
}

async function viewOf(page: Page, visit: Visit): Promise<View & { status: 200 | 202 | ProblemStatus }> {
  try {
    return { ...(await page.show(visit)), status: 200 };
  } catch (error) {
    if (error instanceof StillWorking)
      return { title: "Working", body: <Working progress={error.progress} />, status: 202 };
    const problem = asProblem(error);
    if (problem.status === 401) throw problem;
    return { ...errorView(problem, page.remedy?.(visit, problem)), status: problem.status };
  }
}

function errorView({ status, message }: Problem, remedy: Child): View {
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

function takeReceipt(context: Context): Child {
  const said = receipt.read(context);
  if (!said) return undefined;
  receipt.clear(context);
  return (
    <Notice tone="good" role="status">
      {said}
    </Notice>
  );
}

function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  logFailure("page", error);
  return internalError();
}
