/** Each chat service's request. A message's text may come from a branch, a card or a model, so none of it is markup, and none pings. */
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import type { ChatTarget, Message } from "./message.ts";

/** A zero-width space, which breaks a mention up and cannot be seen. */
const BREAK = "\u200b";
const CUT = "…";
/** Discord may block a client whose name has another form. */
const DISCORD = { agent: "DiscordBot (Branchyard, 1)", noEmbeds: 4 };
const MARKUP = /[\\`*_~|[\]()<>#!-]/;

export interface ChatRequest {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string;
}

interface Style {
  /** The most bytes that the text may take in JSON. No service counts a character as more. */
  readonly bytes: number;
  /** Takes one character. */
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
  // It has no escapes, and takes a sign as markup only right beside a word.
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
      // Without it, Discord answers before it knows whether the message was taken.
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
        // A workflow refuses an attachment that leaves contentUrl out.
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

/** As Standard Webhooks has it. */
function signed(request: ChatRequest, id: string, secret: string | undefined, nowMs: number): ChatRequest {
  const timestamp = String(Math.floor(nowMs / 1000));
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp };
  if (!secret) return { ...request, headers };
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${request.body}`).digest("base64");
  return { ...request, headers: { ...headers, "webhook-signature": `v1,${signature}` } };
}

/** It is cut between characters, and so never inside one, or inside an escape. */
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
