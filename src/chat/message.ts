/** What Branchyard has to tell a person, before it takes any chat service's shape. */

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

export interface ChatTarget {
  readonly kind: (typeof CHAT_KINDS)[number];
  readonly url: string;
  readonly secret?: string;
}

export interface Notice {
  /** Filing a notice again under the same key changes nothing. */
  readonly key: string;
  readonly kind: string;
  readonly title: string;
  readonly body: string;
  /** Which chat targets hear of it: all of them unless this says none, or only those that opted in to conflicts. */
  readonly audience?: "none" | "conflict";
}

export interface Message extends Pick<Notice, "kind" | "title" | "body"> {
  /** The same on every attempt. */
  readonly id: string;
  readonly repository: string;
  readonly createdAt: string;
  readonly link?: string;
}

export const TEST_MESSAGE = { kind: "test", title: "Branchyard: a test", body: "This target works." };

/** How a delivery names its target, from the settings as they are shown. It holds no secret. */
export function tagOf({ kind, url }: ChatTarget): string {
  return `${kind} ${url}`;
}
