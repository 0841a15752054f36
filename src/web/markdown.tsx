/** Renders anybody's Markdown. It makes only elements that run nothing and load nothing, and any HTML in it stays text. */

import type { Child } from "hono/jsx";
import { fromMarkdown } from "mdast-util-from-markdown";
import { KIB } from "../limits.ts";

type Node = ReturnType<typeof fromMarkdown>["children"][number];

/** The parser slows down on long or deeply nested text, which is then shown as it was written. */
const RENDERED_CHARACTERS_MAX = 64 * KIB;
const DEEP_NESTING = /^[ \t>*+-]{60}|[[*_]{100}/m;
const DEPTH_MAX = 30;

export function Markdown({ text }: { text: string }) {
  if (text.length > RENDERED_CHARACTERS_MAX || DEEP_NESTING.test(text))
    return <p class="prose padded">{text}</p>;
  return <div class="markdown padded">{fromMarkdown(text).children.map((node) => render(node, 0))}</div>;
}

function render(node: Node, depth: number): Child {
  if (depth > DEPTH_MAX) return "…";
  const inside = "children" in node ? node.children.map((child) => render(child, depth + 1)) : [];
  switch (node.type) {
    case "heading":
      // The page and its panel have the first two levels.
      return node.depth <= 2 ? <h3>{inside}</h3> : <p class="strong">{inside}</p>;
    case "paragraph":
      return <p>{inside}</p>;
    case "blockquote":
      return <blockquote>{inside}</blockquote>;
    case "list":
      return node.ordered ? <ol start={node.start ?? undefined}>{inside}</ol> : <ul>{inside}</ul>;
    case "listItem":
      return <li>{inside}</li>;
    case "strong":
      return <strong>{inside}</strong>;
    case "emphasis":
      return <em>{inside}</em>;
    case "code":
      return (
        <pre>
          {node.meta ? `${node.lang} ${node.meta}\n` : ""}
          {node.value}
        </pre>
      );
    case "inlineCode":
      return <code>{node.value}</code>;
    case "link":
      return linkTo(node.url, inside, node.title);
    case "image":
      return linkTo(node.url, `Image: ${node.alt ?? ""}`, node.title);
    case "imageReference":
      return `Image: ${node.alt ?? ""}`;
    // A person who approves a plan must see all of it, and an agent reads these too.
    case "definition":
      return (
        <p class="quiet">
          [{node.label}]: {node.url} {node.title}
        </p>
      );
    case "html":
      return /^<!-- run \w+ -->$/.test(node.value) ? null : <span class="quiet">{node.value}</span>;
    case "break":
      return <br />;
    case "thematicBreak":
      return <hr />;
    default:
      return "value" in node ? node.value : inside;
  }
}

/** The address is shown as well, so that the words of a link can hide nothing. */
function linkTo(url: string, words: Child, title?: string | null): Child {
  const shown = /^https?:\/\//i.test(url) ? (
    <a href={url} rel="noreferrer nofollow">
      {url}
    </a>
  ) : (
    url
  );
  const isBare = Array.isArray(words) && words.length === 1 && words[0] === url;
  return isBare && !title ? (
    shown
  ) : (
    <>
      {words} ({shown}
      {title && `, ${title}`})
    </>
  );
}
