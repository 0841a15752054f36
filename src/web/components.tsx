/** The components that the pages share. */

import type { Child, PropsWithChildren } from "hono/jsx";
import type { Progress } from "../jobs/work.ts";
import { duration } from "../util/durations.ts";
import { withQuery } from "./links.ts";

/** Each tone has a sign as well as a colour, so that nothing is told by colour alone. */
const SIGNS = { good: "✓", bad: "×", warn: "!", busy: "▸", idle: "○", paused: "‖", doubt: "?" } as const;

export type Tone = keyof typeof SIGNS;

export function Sign({ tone }: { tone: Tone }) {
  return (
    <span class={`sign ${tone}`} aria-hidden="true">
      {SIGNS[tone]}
    </span>
  );
}

export function Badge({ tone, children }: PropsWithChildren<{ tone: Tone }>) {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{SIGNS[tone]}</span> {children}
    </span>
  );
}

/** A branch, a path or an id. It is isolated, so that right-to-left letters do not reorder the text around it. */
export function Name({ children }: PropsWithChildren) {
  return <bdi class="name">{children}</bdi>;
}

/** One of our own sentences, in which backticks mark code. */
export function WithCode({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function Heading({ title, lead, children }: PropsWithChildren<{ title: Child; lead?: Child }>) {
  return (
    <div class="heading" data-key="heading">
      <div>
        <h1>{title}</h1>
        {lead && <p class="quiet">{lead}</p>}
      </div>
      <div class="actions">{children}</div>
    </div>
  );
}

export function Panel(props: PropsWithChildren<{ id: string; title: Child; count?: number; aside?: Child }>) {
  return (
    <section class="panel" id={props.id}>
      <div class="panel-head">
        <h2>
          {props.title}{" "}
          {props.count !== undefined && <span class="count">{props.count.toLocaleString("en")}</span>}
        </h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

/** The placeholder for an empty list. `children` says what to do next. */
export function Empty({ title, children }: PropsWithChildren<{ title: string }>) {
  return (
    <div class="empty" data-key="empty">
      <p class="empty-title">{title}</p>
      {children}
    </div>
  );
}

export function Notice({
  tone,
  role,
  children,
}: PropsWithChildren<{ tone: Tone; role?: "alert" | "status" }>) {
  return (
    <div class={`notice ${tone}`} role={role} data-key="notice">
      <Sign tone={tone} />
      <div>{children}</div>
    </div>
  );
}

/** A form that posts to an action of its own page. `fields` become hidden inputs. */
export function ActionForm(props: PropsWithChildren<{ action: string; fields?: object; class?: string }>) {
  return (
    <form method="post" class={props.class} data-key={props.action}>
      {Object.entries({ do: props.action, ...props.fields }).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      {props.children}
    </form>
  );
}

export function Field({ label, hint, children }: PropsWithChildren<{ label: string; hint?: string }>) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>
        {label} {hint && <span class="quiet">{hint}</span>}
      </span>
      {children}
    </label>
  );
}

/** HTML drops a line end at the start of a text area, so one is added to protect the value's own. */
export function TextArea({ name, rows, value }: { name: string; rows: number; value: string }) {
  return <textarea name={name} rows={rows}>{`\n${value}`}</textarea>;
}

/** A list that shows its first items, and the rest on request. */
export function Folded({ items, shown }: { items: readonly Child[]; shown: number }) {
  // Folding away only one or two items would save no room.
  const cut = items.length > shown + 2 ? shown : items.length;
  return (
    <>
      <ul class="rows">{items.slice(0, cut)}</ul>
      {cut < items.length && (
        <details class="more">
          <summary>{(items.length - cut).toLocaleString("en")} more</summary>
          <ul class="rows">{items.slice(cut)}</ul>
        </details>
      )}
    </>
  );
}

/** A row of links, keyed by their text. Those without an address are left out. */
export function Pager({ links }: { links: Readonly<Record<string, string | false | null>> }) {
  const given = Object.entries(links).flatMap(([words, href]) => (href ? <a href={href}>{words}</a> : []));
  return given.length > 0 ? <p class="pager">{given}</p> : null;
}

/** Links to the first and the next page of a list that the API pages by cursor. */
export function CursorPager(props: {
  path: string;
  query: URLSearchParams;
  cursor: string | null;
  parameter?: string;
  words?: readonly [first: string, next: string];
}) {
  const { path, query, cursor, parameter = "cursor", words: [first, next] = ["First", "Next"] } = props;
  const links = {
    [first]: query.has(parameter) && path,
    [next]: cursor && withQuery(path, { [parameter]: cursor }),
  };
  return <Pager links={links} />;
}

export function Working({ progress: { stage, done, total } }: { progress: Progress }) {
  const known = total > 0;
  return (
    <div class="empty" data-key="working">
      <h1>Reading the repository</h1>
      <progress aria-label={stage} max={known ? total : undefined} value={known ? done : undefined} />
      <p>
        {capitalised(stage)}
        {known && `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`}
      </p>
      <p>The first look takes longest. After it, only what has changed is read.</p>
      <noscript>Reload the page to see how far it is.</noscript>
    </div>
  );
}

export function Time({ at }: { at: string }) {
  const seconds = (Date.now() - Date.parse(at)) / 1000;
  const words =
    seconds < -60 ? `in ${duration(-seconds)}` : seconds < 60 ? "just now" : `${duration(seconds)} ago`;
  return (
    <time datetime={at} title={`${at.slice(0, 16).replace("T", " ")} UTC`}>
      {words}
    </time>
  );
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Turns a code such as `missing_symbol` into words. */
export function inPlainWords(code: string): string {
  return capitalised(code.replace(/[_.]/g, " "));
}
