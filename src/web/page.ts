/** A dashboard page as data. `app.ts` routes to it, and `serve.tsx` adds the layout, sign-in and error handling. */

import type { Child } from "hono/jsx";
import type { Caller } from "../api/route.ts";
import type { Problem } from "../util/problem.ts";
import type { Api } from "./api.ts";
import type { Form } from "./form.ts";

export interface Visit {
  readonly caller: Caller;
  readonly mayWrite: boolean;
  /** On a repository's page, the API's paths are relative to that repository. */
  readonly api: Api;
  /** The path of the repository's first page. */
  readonly home: string;
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
  /** The form that was just refused, so that its input can be shown again. Otherwise an empty form. */
  readonly typed: Form;
}

export interface View {
  readonly title: string;
  readonly body: Child;
}

export interface Done {
  /** Where to redirect. Default: the same page. A `#fragment` alone is a place on the same page. */
  readonly to?: string;
  /** A message to show on the next page. */
  readonly receipt?: string;
}

export interface Page {
  /** The path below the repository's, with Hono's `:parameters`. */
  readonly path: string;
  show(visit: Visit): Promise<View>;
  /** A page's forms post to the page itself, and name one of these actions in the field `do`. */
  readonly actions?: Readonly<Record<string, (visit: Visit, form: Form) => Promise<Done>>>;
  /** Returns what to show below the error when the page fails. */
  remedy?(visit: Visit, problem: Problem): Child;
}
