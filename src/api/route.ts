/** A route as data. The router, the access check and `/openapi.json` are all made from it. */

import type { RouteConfig } from "@hono/zod-openapi";
import type { Context as HonoContext } from "hono";
import { z } from "zod";
import { readSettings } from "../../durable/repository.ts";
import type { Scope } from "../auth/tokens.ts";
import type { Person } from "../forge/sign-in.ts";
import { ID_CHARACTERS_MAX } from "../limits.ts";
import type { RepoSettings } from "../settings/repo-settings.ts";
import type { Env } from "./env.ts";

export type Context = HonoContext<{ Bindings: Env }>;

/** Who may call a route. A scope also admits the scopes above it, and the admin. `token` admits any. */
export type Access = "public" | "token" | Scope | "admin";

/** The holder of a token for one repository, or of a team token, or a person who signed in through the forge. */
export type Caller =
  | "admin"
  | { readonly name: string; readonly scope: Scope; readonly repository: string }
  | { readonly name: string; readonly scope: Scope; readonly repositories: readonly string[] }
  | Person;

export interface Route<Query extends z.ZodObject = z.ZodObject, Body extends z.ZodType = z.ZodType> {
  readonly operationId: string;
  readonly method: "get" | "put" | "patch" | "post" | "delete";
  /** The path in OpenAPI's form, with `{parameters}`. */
  readonly path: string;
  readonly summary: string;
  readonly access: Access;
  readonly params?: z.ZodObject;
  readonly query?: Query;
  /** Headers are only documented, never validated, because HTTP asks that a bad preference or condition be ignored. */
  readonly headers?: z.ZodObject;
  readonly body?: {
    readonly schema: Body;
    /** The `code` of the 422 for a body that does not fit. */
    readonly code: string;
    readonly bytesMax?: number;
    /** No body at all reads as `{}`. */
    readonly optional?: true;
  };
  /** The answers that are not errors. */
  readonly responses: RouteConfig["responses"];
  handle(
    context: Context,
    input: { query: z.output<Query>; body: z.output<Body>; caller?: Caller; tokenName?: string },
  ): Response | Promise<Response>;
}

/** Infers the handler's input from the schemas. */
export function route<Query extends z.ZodObject, Body extends z.ZodType>(
  definition: Route<Query, Body>,
): Route {
  return definition;
}

export function jsonContent(description: string, schema: z.ZodType) {
  return { description, content: { "application/json": { schema } } };
}

export const REPOSITORY_PATH = "/v1/repos/{owner}/{name}";

const NamePart = z
  .string()
  .regex(/^(?!.*\.\.)[\w.-]{1,100}$/, 'must be 1 to 100 letters, digits and . _ -, with no ".."');

export const Id = z.string().max(ID_CHARACTERS_MAX);

export const CommitId = z
  .string()
  .regex(/^[0-9a-f]{40}$/i, "must be all 40 digits of an id of git's")
  .toLowerCase();

/** A query parameter that is `true` or `false`. */
export const Flag = z.enum(["true", "false"]).transform((word) => word === "true");

export const RepositoryParams = z.object({ owner: NamePart, name: NamePart });

/** Returns the `owner/name` of a route under `REPOSITORY_PATH`. */
export function repositoryName({ req }: Context): string {
  return `${req.param("owner")}/${req.param("name")}`;
}

export function repositoryObject(context: Context) {
  return context.env.REPOSITORY.getByName(repositoryName(context));
}

/** The settings that came back with the check of a request's token. */
export const settingsFromToken = new WeakMap<Context, RepoSettings>();

/** Returns the settings of the repository in the path, and refuses one that is not registered. */
export async function settingsOf(context: Context): Promise<RepoSettings> {
  const repository = repositoryName(context);
  const known = settingsFromToken.get(context);
  return known?.repository === repository ? known : readSettings(context.env, repository);
}

/** Returns the settings and, as `store`, the `Coordinator` of the repository in the path, and refuses one that is not registered. */
export async function storeOf(context: Context) {
  const settings = await settingsOf(context);
  return { settings, store: context.env.YARD.getByName(settings.repository) };
}
