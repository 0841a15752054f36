import { HIDDEN } from "../../settings/fields.ts";
import type { Settings } from "../../settings/schema.ts";
import { withCredentials } from "../../settings/secrets.ts";

/** Removes the secrets that an export replaced with `***`, and lists the names of the removed settings. */
export function withoutHiddenSecrets(shown: Settings): { settings: Settings; missing: string[] } {
  const missing: string[] = [];
  const isMissing = (name: string, secret: string | undefined): boolean =>
    !!secret?.startsWith(HIDDEN) && missing.push(name) > 0;
  const kept = (name: string, secret: string | undefined): string | undefined =>
    isMissing(name, secret) ? undefined : secret;
  const { url, token, forge, chat, model } = shown;
  const settings = {
    ...shown,
    url: isMissing("url", new URL(url).username) ? withCredentials(url, { username: "", password: "" }) : url,
    token: kept("token", token),
    forge: {
      ...forge,
      secret: kept("forge.secret", forge.secret),
      ...(isMissing("forge.appKey", forge.appKey) && { appId: undefined, appKey: undefined }),
    },
    chat: chat.filter(
      (target, index) =>
        !isMissing(`chat[${index}]`, target.url) && !isMissing(`chat[${index}]`, target.secret),
    ),
    model: model && { ...model, apiKey: kept("model.apiKey", model.apiKey) },
  };
  return { settings, missing };
}
