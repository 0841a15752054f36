/** Turns a page's body into the HTML that is sent. */
import type { Child } from "hono/jsx";
import { ICON, SCRIPTS, STYLE } from "./assets.ts";

/** Control characters, and characters that can hide or reorder text. Tabs and line ends are not matched. */
const INVISIBLE =
  /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

export interface HtmlDocument {
  readonly title: string;
  readonly body: Child;
  /** Whether the page only shows progress, so that the browser should fetch it again. */
  readonly working?: boolean;
}

export function renderDocument({ title, body, working }: HtmlDocument): string {
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · Branchyard</title>
        <link rel="icon" href={ICON.url} type={ICON.type} />
        <link rel="stylesheet" href={STYLE.url} />
        {SCRIPTS.map(({ url }) => (
          <script type="module" src={url} />
        ))}
      </head>
      <body data-working={working ? "" : undefined}>{body}</body>
    </html>
  );
  // JSX has escaped the markup. Invisible characters are escaped here, so that no page can forget to.
  return `<!doctype html>${html}`.replace(INVISIBLE, asEscape);
}

function asEscape(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16);
  return digits.length > 4 ? `\\u{${digits}}` : `\\u${digits.padStart(4, "0")}`;
}
