import { z } from "zod";
import { PROBLEM_TYPE, ProblemBody } from "../errors.ts";
import { type Context, type Route, route } from "../route.ts";

const Message = z.looseObject({}).describe("One JSON-RPC message");
const Refusal = {
  description: "A JSON-RPC error, or a body that is not JSON",
  content: { "application/json": { schema: Message }, [PROBLEM_TYPE]: { schema: ProblemBody } },
};

/** @param api Answers a request in-process, as it would one from outside. */
export function mcpRoute(api: (request: Request, context: Context) => Response | Promise<Response>): Route {
  return route({
    operationId: "mcp",
    method: "post",
    path: "/mcp",
    summary: "The Model Context Protocol, over stateless streamable HTTP",
    access: "token",
    body: { schema: Message, code: "invalid_request" },
    responses: {
      200: {
        description: "The JSON-RPC answer",
        content: { "application/json": { schema: Message }, "text/event-stream": { schema: z.string() } },
      },
      202: { description: "The notification was taken" },
      400: Refusal,
      404: Refusal,
      406: Refusal,
      415: Refusal,
    },
    async handle(context, { body, caller }) {
      // The library builds its schemas as it loads, which an isolate that serves no MCP should not pay for.
      const { serveMcp } = await import("./server.ts");
      const home = typeof caller === "object" && "repository" in caller ? caller.repository : undefined;
      return serveMcp(context.req.raw, body, home, async (request) => api(request, context));
    },
  });
}
