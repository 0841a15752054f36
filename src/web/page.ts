/** A page as data. `app.ts` gives each one its frame, its sign-in and its errors. */

import type { Child } from "hono/jsx";
import type { Caller } from "../api/route.ts";
import type { Problem } from "../util/problem.ts";
import type { Api } from "./api.ts";
import type { Form } from "./form.ts";

export interface Visit {
  readonly caller: Caller;
  readonly mayWrite: boolean;
  /** Below a repository, its paths start from that repository's. */
  readonly api: Api;
  /** The path of the repository's first page. */
  readonly home: string;
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
  /** The form that was just refused, so that what was typed is shown again. Otherwise it is empty. */
  readonly typed: Form;
}

export interface View {
  readonly title: string;
  readonly body: Child;
}

export interface Done {
  /** Where to go next. Default: the same page. A `#fragment` is a place on it. */
  readonly to?: string;
  readonly receipt?: string;
}

export interface Page {
  /** Below the repository's path, with Hono's `:parameters`. */
  readonly path: string;
  show(visit: Visit): Promise<View>;
  /** Its forms post to the page itself, and name one of these in the field `do`. */
  readonly actions?: Readonly<Record<string, (visit: Visit, form: Form) => Promise<Done>>>;
  /** Stands below the error when the page cannot be shown. */
  remedy?(visit: Visit, problem: Problem): Child;
}
