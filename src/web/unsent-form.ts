/** A form that came after its sign-in had ended. It may hold secrets, so the browser keeps it encrypted. */

import type { Context } from "../api/route.ts";
import { Vault } from "../settings/vault.ts";
import { Problem } from "../util/problem.ts";
import { Form } from "./form.ts";
import { settingSections } from "./pages/settings/fields.ts";

export function sealForm(context: Context, form: Form): string {
  return vaultOf(context).seal(form.encoded);
}

export function openForm(context: Context, sealed: string): Form {
  try {
    return new Form(vaultOf(context).open(sealed));
  } catch {
    const detail = "The form that was kept cannot be read, so nothing was done. Fill it in again.";
    throw new Problem(422, "invalid_request", detail);
  }
}

/** Returns the texts of several words, less the secret fields and whatever looks like a credential. */
export function proseIn(form: Form): string[] {
  const secrets = settingSections()
    .flatMap(({ fields }) => fields)
    .flatMap(({ name, control }) => (control === "secret" ? name : []));
  return form
    .valuesExcept(["gitToken", "url", ...secrets])
    .filter((value) => /\s/.test(value) && !/PRIVATE KEY|\/\/[^\s/]*@/.test(value));
}

/** Each page has its own key, so that no other page can be made to show the form's fields. */
function vaultOf({ env, req }: Context): Vault {
  return new Vault(env.BRANCHYARD_KEY, `form ${req.path}`);
}
