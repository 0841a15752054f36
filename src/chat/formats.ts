/**
 * Builds the HTTP request for each kind of chat service. A message's text may come from a branch, a card or a
 * model, so it is escaped: no part of it may be read as markup, or notify anyone as a mention.
 */
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import type { ChatTarget, Message } from "./message.ts";

/** An invisible character that breaks up a mention or a piece of markup. */
const BREAK = "\u200b";
const CUT = "…";
/** Discord may block a client whose `User-Agent` does not have this form. */
const DISCORD = { agent: "DiscordBot (Branchyard, 1)", noEmbeds: 4 };
const MARKUP = /[\\`*_~|[\]()<>#!-]/;

export interface ChatRequest {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string;
}

interface Style {
  /** The most bytes that the text may take as JSON. No service counts a character as more than its bytes. */
  readonly bytes: number;
  /** Escapes one character. */
  readonly escape?: (character: string) => string;
}

const unmentioned = (character: string): string =>
  character === "@" || character === "<" ? character + BREAK : character;
const backslashed = (character: string): string =>
  (MARKUP.test(character) ? "\\" : "") + unmentioned(character);
const SLACK_ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

const STYLES: Readonly<Record<ChatTarget["kind"], Style>> = {
  slack: { bytes: 4000, escape: (character) => SLACK_ENTITIES[character] ?? unmentioned(character) },
  discord: { bytes: 2000, escape: backslashed },
  teams: { bytes: 16_000, escape: unmentioned },
  // Google Chat has no escapes. It reads a sign as markup only when the sign touches a word.
  "google-chat": {
    bytes: 4000,
    escape: (character) => (/[*_~`]/.test(character) ? BREAK + character + BREAK : unmentioned(character)),
  },
  telegram: { bytes: 4096, escape: unmentioned },
  mattermost: { bytes: 16_000, escape: backslashed },
  ntfy: { bytes: 4000 },
  webhook: { bytes: 8000 },
};

export function requestFor(target: ChatTarget, message: Message, nowMs: number): ChatRequest {
  const style = STYLES[target.kind];
  const link = message.link ? `\n${message.link}` : "";
  const text =
    fitted(`${message.title}\n${message.body}`, { ...style, bytes: style.bytes - jsonBytes(link) }) + link;
  const url = new URL(target.url);
  const json = (body: object, headers?: ChatRequest["headers"]): ChatRequest => ({
    url: url.href,
    headers,
    body: JSON.stringify(body),
  });
  switch (target.kind) {
    case "slack":
      return json({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
    case "discord":
      // Without `wait`, Discord responds before it knows whether the message was accepted.
      url.searchParams.set("wait", "true");
      return json(
        { content: text, allowed_mentions: { parse: [] }, flags: DISCORD.noEmbeds },
        { "User-Agent": DISCORD.agent },
      );
    case "teams": {
      // Unlike a text block, a text run is never read as Markdown.
      const body = [{ type: "RichTextBlock", inlines: [{ type: "TextRun", text }] }];
      const content = { type: "AdaptiveCard", version: "1.2", body };
      return json({
        type: "message",
        // A Teams workflow refuses an attachment that has no `contentUrl`.
        attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content }],
      });
    }
    case "google-chat":
    case "mattermost":
      return json({ text });
    case "telegram": {
      const query = Object.fromEntries(url.searchParams);
      url.search = "";
      url.pathname = url.pathname.replace(/(\/sendMessage)?\/*$/, "/sendMessage");
      return json({
        chat_id: query.chat_id,
        message_thread_id: Number(query.message_thread_id) || undefined,
        text,
        link_preview_options: { is_disabled: true },
      });
    }
    case "ntfy": {
      const [, root, topic] = /^(.*\/)([^/]+)\/*$/.exec(url.pathname) ?? [];
      url.pathname = root;
      const headers = target.secret ? { Authorization: `Bearer ${target.secret}` } : undefined;
      return json({ topic, title: message.repository, message: text, click: message.link }, headers);
    }
    case "webhook": {
      const { repository, kind, title, createdAt } = message;
      const data = {
        repository,
        title: fitted(title, { bytes: 1000 }),
        body: fitted(message.body, style),
        text,
        url: message.link,
      };
      return signed(
        json({ type: `branchyard.${kind}`, timestamp: createdAt, data }),
        message.id,
        target.secret,
        nowMs,
      );
    }
  }
}

/** Adds the headers of the Standard Webhooks specification, with a signature if there is a secret. */
function signed(request: ChatRequest, id: string, secret: string | undefined, nowMs: number): ChatRequest {
  const timestamp = String(Math.floor(nowMs / 1000));
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp };
  if (!secret) return { ...request, headers };
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${request.body}`).digest("base64");
  return { ...request, headers: { ...headers, "webhook-signature": `v1,${signature}` } };
}

/** Escapes the text and truncates it to fit. The cut never falls inside a character or an escape. */
function fitted(text: string, { bytes, escape: escaped = String }: Style): string {
  let whole = "";
  let left = bytes - jsonBytes(CUT);
  for (const character of text.toWellFormed().replace(/(?![\n\t])\p{Cc}/gu, "")) {
    const piece = escaped(character);
    left -= jsonBytes(piece);
    if (left < 0) return whole + CUT;
    whole += piece;
  }
  return whole;
}

function jsonBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text)) - 2;
}
