/**
 * The kinds of chat service.
 *
 * To add a kind, list it here. The compiler then asks for its text style and its request in `requests.ts`. A rule
 * for its URL or secret goes in `src/settings/check-chat-targets.ts`. Then run `npm run generate`.
 */

export const CHAT_KINDS = [
  "slack",
  "discord",
  "teams",
  "google-chat",
  "telegram",
  "mattermost",
  "ntfy",
  "webhook",
] as const;

export type ChatKind = (typeof CHAT_KINDS)[number];
