import { Problem } from "../util/problem.ts";
import { INVALID_SETTINGS, type Settings } from "./schema.ts";

/**
 * Refuses every plain HTTP address, unless it is allowed.
 *
 * @param settings With their secrets in the clear, since chat URLs are among them.
 * @param allowHttp The variable `BRANCHYARD_ALLOW_HTTP`, which `wrangler.toml` can give as text or as a boolean.
 */
export function requireHttps(
  { url, forge, model, chat }: Settings,
  allowHttp: string | boolean = false,
): void {
  if (String(allowHttp).trim() === "true") return;
  const addresses = {
    url,
    "forge.api": forge.api,
    "model.baseUrl": model?.baseUrl,
    ...Object.fromEntries(chat.map((target, index) => [`chat[${index}].url`, target.url])),
  };
  for (const [field, address] of Object.entries(addresses)) {
    if (!address || new URL(address).protocol === "https:") continue;
    const detail = `${field} must start with https://, since plain HTTP shows secrets and code to the network. To allow it, set the variable BRANCHYARD_ALLOW_HTTP to "true".`;
    throw new Problem(422, INVALID_SETTINGS, detail);
  }
}
