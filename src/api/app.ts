/** Builds the API from its routes. Each request is authorized and validated before its handler sees it. */
import { Hono } from "hono";
import { z } from "zod";
import { REQUEST_BYTES_MAX } from "../limits.ts";
import { groupBy } from "../util/collections.ts";
import { Problem } from "../util/problem.ts";
import { validate } from "../util/validation.ts";
import { authenticate, authorize } from "./auth.ts";
import { readBytes, readJson } from "./body.ts";
import type { Env } from "./env.ts";
import { errorResponse, problemResponse } from "./errors.ts";
import { mcpRoute } from "./mcp/route.ts";
import { describeRoutes } from "./openapi.ts";
import { type Context, jsonContent, type Route, route } from "./route.ts";
import { V1_ROUTES } from "./routes/index.ts";
import { trace } from "./trace.ts";

const health = route({
  operationId: "getHealth",
  method: "get",
  path: "/healthz",
  summary: "Say that the service is up",
  access: "public",
  responses: { 200: jsonContent("It is", z.object({ ok: z.literal(true) })) },
  handle: (context) => context.json({ ok: true }),
});

function openApiRoute(others: readonly Route[]): Route {
  // The document is made on first use, to keep it out of the Worker's start-up time.
  let description: object | undefined;
  const itself = route({
    operationId: "getOpenApi",
    method: "get",
    path: "/openapi.json",
    summary: "This document",
    access: "public",
    responses: { 200: jsonContent("OpenAPI 3.1", z.looseObject({})) },
    handle(context): Response {
      description ??= describeRoutes([health, itself, ...others]);
      return context.json(description);
    },
  });
  return itself;
}

export function createApp(): Hono<{ Bindings: Env }> {
  const app = new Hono<{ Bindings: Env }>({ strict: false });
  const mcp = mcpRoute((request, { env, executionCtx }) => app.fetch(request, env, executionCtx));
  const all = [health, openApiRoute([mcp, ...V1_ROUTES]), mcp, ...V1_ROUTES];
  app.use(trace);
  // workerd closes a connection on which a body was left unread, and the client's next request on it would fail.
  app.use(async ({ req }, next) => {
    await next();
    if (req.raw.body && !req.raw.bodyUsed) await readBytes(req.raw, REQUEST_BYTES_MAX).catch(() => {});
  });
  for (const [path, routes] of groupBy(all, ({ path }) => path.replace(/\{(\w+)\}/g, ":$1"))) {
    for (const route of routes) app.on(route.method, path, (context) => serve(route, context));
    app.all(path, (context) => refuseMethod(routes, context));
  }
  app.all("*", async (context) => {
    await authenticate(context);
    throw new Problem(404, "route_not_found", "There is no such route. /openapi.json lists them all.");
  });
  return app.onError(errorResponse);
}

async function serve(route: Route, context: Context): Promise<Response> {
  const caller = await authorize(context, route.access);
  const tokenName = typeof caller === "object" ? caller.name : undefined;
  if (route.params) validate(route.params, context.req.param(), "invalid_path");
  const query = route.query ? validate(route.query, readQuery(context), "invalid_query") : {};
  if (!route.body) return route.handle(context, { query, body: undefined, caller, tokenName });
  const { schema, code, optional, bytesMax = REQUEST_BYTES_MAX } = route.body;
  return route.handle(context, {
    query,
    caller,
    tokenName,
    body: validate(schema, await readJson(context.req.raw, bytesMax, optional && {}), code),
  });
}

/** A repeated parameter becomes a list. An empty one, which forms and scripts often send, counts as absent. */
function readQuery({ req }: Context): Record<string, string | string[]> {
  return Object.fromEntries(
    Object.entries(req.queries()).flatMap(([name, all]) => {
      const values = all.filter(Boolean);
      return values.length > 0 ? [[name, values.length > 1 ? values : values[0]]] : [];
    }),
  );
}

async function refuseMethod(routes: readonly Route[], context: Context): Promise<Response> {
  if (routes.some(({ access }) => access !== "public")) await authenticate(context);
  const allowed = routes.map(({ method }) => method.toUpperCase()).join(", ");
  const detail = `This route does not take ${context.req.method}. Use ${allowed}.`;
  return problemResponse(new Problem(405, "method_not_allowed", detail), { Allow: allowed });
}
