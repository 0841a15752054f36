import type { ChatTarget } from "../chat/message.ts";
import { Problem } from "../util/problem.ts";
import { INVALID_SETTINGS, type Settings } from "./schema.ts";

const BASE64 = /^(whsec_)?(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?$/;

/**
 * Refuses a chat target that breaks a rule of its kind. These rules need the secrets in the clear, so they
 * cannot be part of the schema.
 */
export function checkChatTargets({ chat }: Settings): void {
  for (const [index, target] of chat.entries()) {
    const fault = faultOf(target);
    if (fault) throw new Problem(422, INVALID_SETTINGS, `chat[${index}].${fault}.`);
  }
}

function faultOf({ kind, url, secret }: ChatTarget): string | undefined {
  const { pathname, searchParams } = new URL(url);
  if (kind === "telegram" && !searchParams.get("chat_id"))
    return "url must name its chat, as in https://api.telegram.org/bot<token>/sendMessage?chat_id=<id>";
  if (kind === "ntfy" && !/\/[\w-]{1,64}\/*$/.test(pathname))
    return "url must end in its topic, as in https://ntfy.sh/<topic>";
  if (kind === "webhook" && secret && !BASE64.test(secret))
    return "secret must be whsec_ and then base64, as Standard Webhooks has it";
  return undefined;
}
