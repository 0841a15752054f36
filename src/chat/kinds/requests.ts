/**
 * Builds the HTTP request for each kind of chat service. A message's text may come from a branch, a card or a
 * model, so it is escaped: no part of it may be read as markup, or notify anyone as a mention.
 */
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { fitText, jsonBytes, type TextStyle } from "../fit-text.ts";
import type { ChatMessage, ChatTarget } from "../message.ts";
import type { ChatKind } from "./index.ts";

/** An invisible character that breaks up a mention or a piece of markup. */
const ZERO_WIDTH_SPACE = "\u200b";
/** Discord may block a client whose `User-Agent` does not have this form. */
const DISCORD = { agent: "DiscordBot (Branchyard, 1)", noEmbeds: 4 };
const MARKUP = /[\\`*_~|[\]()<>#!-]/;

export interface ChatRequest {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string;
}

const breakMention = (character: string): string =>
  character === "@" || character === "<" ? character + ZERO_WIDTH_SPACE : character;
const escapeMarkdown = (character: string): string =>
  (MARKUP.test(character) ? "\\" : "") + breakMention(character);
const SLACK_ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

const STYLES: Readonly<Record<ChatKind, TextStyle>> = {
  slack: { maxBytes: 4000, escape: (character) => SLACK_ENTITIES[character] ?? breakMention(character) },
  discord: { maxBytes: 2000, escape: escapeMarkdown },
  teams: { maxBytes: 16_000, escape: breakMention },
  // Google Chat has no escapes. It reads a sign as markup only when the sign touches a word.
  "google-chat": {
    maxBytes: 4000,
    escape: (character) =>
      /[*_~`]/.test(character) ? ZERO_WIDTH_SPACE + character + ZERO_WIDTH_SPACE : breakMention(character),
  },
  telegram: { maxBytes: 4096, escape: breakMention },
  mattermost: { maxBytes: 16_000, escape: escapeMarkdown },
  ntfy: { maxBytes: 4000 },
  webhook: { maxBytes: 8000 },
};

export function requestFor(target: ChatTarget, message: ChatMessage, nowMs: number): ChatRequest {
  const style = STYLES[target.kind];
  const link = message.link ? `\n${message.link}` : "";
  const text =
    fitText(`${message.title}\n${message.body}`, { ...style, maxBytes: style.maxBytes - jsonBytes(link) }) +
    link;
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
        title: fitText(title, { maxBytes: 1000 }),
        body: fitText(message.body, style),
        text,
        url: message.link,
      };
      return withSignature(
        json({ type: `branchyard.${kind}`, timestamp: createdAt, data }),
        message.id,
        target.secret,
        nowMs,
      );
    }
  }
}

/** Adds the headers of the Standard Webhooks specification, with a signature if there is a secret. */
function withSignature(
  request: ChatRequest,
  id: string,
  secret: string | undefined,
  nowMs: number,
): ChatRequest {
  const timestamp = String(Math.floor(nowMs / 1000));
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp };
  if (!secret) return { ...request, headers };
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${request.body}`).digest("base64");
  return { ...request, headers: { ...headers, "webhook-signature": `v1,${signature}` } };
}
