/** A dashboard page as data. `app.ts` routes to it, and `serve.tsx` adds the layout, sign-in and error handling. */

import type { Child } from "hono/jsx";
import type { Caller } from "../api/route.ts";
import type { Problem } from "../util/problem.ts";
import type { Api } from "./api.ts";
import type { Form } from "./form.ts";

/** What a page knows about the request that it serves. */
export interface PageRequest {
  readonly caller: Caller;
  readonly mayWrite: boolean;
  /** On a repository's page, the API's paths are relative to that repository. */
  readonly api: Api;
  /** The path of the repository's first page. */
  readonly home: string;
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
  /** The form that was just refused, so that its input can be shown again. Otherwise an empty form. */
  readonly submitted: Form;
  /** Why that form was refused. */
  readonly refusal?: Problem;
}

export interface PageContent {
  readonly title: string;
  readonly body: Child;
}

export interface ActionResult {
  /** Where to redirect. Default: the same page. A `#fragment` alone is a place on the same page. */
  readonly to?: string;
  /** A message to show on the next page. */
  readonly flash?: string;
  /** Shown above the page, with no redirect. It is for what no cookie should hold, such as a new token. */
  readonly answer?: Child;
}

export interface Page {
  /** The path below the repository's, with Hono's `:parameters`. */
  readonly path: string;
  show(request: PageRequest): Promise<PageContent>;
  /** A page's forms post to the page itself, and name one of these actions in the field `do`. */
  readonly actions?: Readonly<Record<string, (request: PageRequest, form: Form) => Promise<ActionResult>>>;
  /** Returns what to show below the error when the page fails. */
  remedy?(request: PageRequest, problem: Problem): Child;
}
