/** Admits each request from outside: gives it an id, holds it to Cloudflare's limit on URLs, and logs it if it fails. */
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { KIB, URL_BYTES_MAX } from "../limits.ts";
import { currentRequest, logEvent } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import type { Env } from "./env.ts";
import { problemResponse } from "./errors.ts";
import { clientAddress } from "./rate-limits.ts";

const REQUEST_ID_HEADER = "X-Request-Id";

/** This must be an app's first middleware. A request made in-process keeps the id of the request that made it. */
export const trace: MiddlewareHandler<{ Bindings: Env }> = (context, next) => {
  if (currentRequest.getStore()) return next();
  const id = crypto.randomUUID();
  return currentRequest.run({ id, address: clientAddress(context) }, async () => {
    const startMs = Date.now();
    if (context.req.url.length > URL_BYTES_MAX) context.res = problemResponse(urlTooLong());
    else await next();
    context.header(REQUEST_ID_HEADER, id);
    const { status } = context.res;
    if (status !== 500 && context.env.BRANCHYARD_LOG !== "requests") return;
    // The route's pattern is logged in place of the path, into which a client may have pasted a secret.
    const route = `${context.req.method} ${routePath(context)}`;
    logEvent("request", { route, status, ms: Date.now() - startMs });
  });
};

/** A local workerd would take it, and the same request would then fail once the service is deployed. */
function urlTooLong(): Problem {
  const detail = `The URL is longer than ${URL_BYTES_MAX / KIB} KiB, which is the most that Cloudflare takes. Name fewer branches or paths in one request, or choose branches by pattern with the setting branches.include.`;
  return new Problem(422, "url_too_long", detail);
}
