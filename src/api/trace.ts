/** Gives each request an id, and logs those that fail. */
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { currentRequest, logEvent } from "../util/log.ts";
import type { Env } from "./env.ts";
import { clientAddress } from "./rate-limits.ts";

const REQUEST_ID_HEADER = "X-Request-Id";

/** This must be an app's first middleware. A request made in-process keeps the id of the request that made it. */
export const trace: MiddlewareHandler<{ Bindings: Env }> = (context, next) => {
  if (currentRequest.getStore()) return next();
  const id = crypto.randomUUID();
  return currentRequest.run({ id, address: clientAddress(context) }, async () => {
    const startMs = Date.now();
    await next();
    context.header(REQUEST_ID_HEADER, id);
    const { status } = context.res;
    if (status !== 500 && context.env.BRANCHYARD_LOG !== "requests") return;
    // The route's pattern is logged in place of the path, into which a client may have pasted a secret.
    const route = `${context.req.method} ${routePath(context)}`;
    logEvent("request", { route, status, ms: Date.now() - startMs });
  });
};
