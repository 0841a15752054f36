/** Hides the secret settings in responses, and restores them when a response is sent back as a request. */
import { apiRoot } from "../forge/kinds/index.ts";
import { ANTHROPIC_URL } from "../model/choice.ts";
import { isSameHost } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";
import { HIDDEN } from "./fields.ts";
import { forgeKind, INVALID_SETTINGS, type Settings } from "./schema.ts";
import type { Vault } from "./vault.ts";

export function hideSecrets(settings: Settings, vault: Vault): Settings {
  const { url, token, forge, chat, model } = settings;
  const hide = (secret: string | undefined): string | undefined => secret && HIDDEN;
  const { username, password } = new URL(url);
  return {
    ...settings,
    url: username || password ? withCredentials(url, { username: HIDDEN, password: "" }) : url,
    token: hide(token),
    forge: { ...forge, secret: hide(forge.secret), appKey: hide(forge.appKey) },
    // A chat URL is labelled by its digest. With its index, removing a target would hand its URL to the next.
    chat: chat.map((target) => ({
      ...target,
      url: HIDDEN + vault.label(target.url),
      secret: hide(target.secret),
    })),
    model: model && { ...model, apiKey: hide(model.apiKey) },
  };
}

/**
 * Replaces each `***` placeholder with the stored secret. A secret is never carried over to another host,
 * since a typo in a URL would then send it to a stranger.
 *
 * @param stored Called only when there is a placeholder, so that a full PUT can replace unreadable secrets.
 */
export function restoreSecrets(next: Settings, stored: () => Settings | undefined, vault: Vault): Settings {
  function keep(
    field: string,
    secretOf: (settings: Settings) => string | undefined,
    addressesOf: (settings: Settings) => readonly (string | undefined)[] = () => [],
  ): string {
    const before = stored();
    const secret = before && secretOf(before);
    if (!secret) {
      const detail = `${field} stands for a stored secret, and there is no such secret. Send it in full, or leave it out.`;
      throw new Problem(422, INVALID_SETTINGS, detail);
    }
    const [given, wanted] = [before, next].map((each) =>
      addressesOf(each).flatMap((address) => (address ? new URL(address) : [])),
    );
    if (!wanted.every((address) => given.some((old) => isSameHost(old, address)))) {
      const detail = `The stored secret in ${field} would go to another host. Send it again in full, or remove it.`;
      throw new Problem(422, "secret_host_changed", detail);
    }
    return secret;
  }

  const settings = structuredClone(next);
  const { forge, model } = settings;
  if (new URL(next.url).username === HIDDEN) {
    // Without a token, the URL's password is sent to the forge's API too.
    const source = keep("url", urlWithCredentials, (each) =>
      each.token ? [each.url] : tokenAddresses(each),
    );
    settings.url = withCredentials(next.url, new URL(source));
  }
  if (next.token === HIDDEN) settings.token = keep("token", ({ token }) => token, tokenAddresses);
  if (forge.secret === HIDDEN) forge.secret = keep("forge.secret", ({ forge }) => forge.secret);
  if (forge.appKey === HIDDEN)
    forge.appKey = keep("forge.appKey", ({ forge }) => forge.appKey, tokenAddresses);
  if (model?.apiKey === HIDDEN)
    model.apiKey = keep("model.apiKey", ({ model }) => model?.apiKey, modelAddresses);
  for (const [index, target] of settings.chat.entries()) {
    if (target.url.startsWith(HIDDEN)) {
      const isMeant = ({ url }: { url: string }): boolean => HIDDEN + vault.label(url) === target.url;
      target.url = keep(`chat[${index}].url`, ({ chat }) => chat.find(isMeant)?.url);
    }
    if (target.secret === HIDDEN) {
      const { kind, url } = target;
      target.secret = keep(
        `chat[${index}].secret`,
        ({ chat }) => chat.find((old) => old.kind === kind && old.url === url)?.secret,
      );
    }
  }
  return settings;
}

function urlWithCredentials({ url }: Settings): string | undefined {
  const { username, password } = new URL(url);
  return username || password ? url : undefined;
}

export function withCredentials(
  url: string,
  { username, password }: Pick<URL, "username" | "password">,
): string {
  return Object.assign(new URL(url), { username, password }).href;
}

/** The addresses to which the git token is sent. */
function tokenAddresses(settings: Settings): (string | undefined)[] {
  const { url, forge } = settings;
  return [url, apiRoot({ url, forge: forgeKind(settings), forgeApi: forge.api })];
}

/**
 * The addresses to which the model's key is sent. A `baseUrl` counts whatever the provider, since
 * `heartbeat.model` can name another provider that uses it.
 */
function modelAddresses({ model }: Settings): (string | undefined)[] {
  return [model?.baseUrl ?? (model?.provider === "anthropic" ? ANTHROPIC_URL : undefined)];
}
