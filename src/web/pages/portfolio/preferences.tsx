/** The branches that a visitor prefers. They live in the page's URL, so that a rehearsed order can be shared. */
import type { Report } from "../../../analysis/report/schema.ts";
import { listNames } from "../../../analysis/report/wording.ts";
import { Name, Notice } from "../../components.tsx";
import { withQuery } from "../../links.ts";
import type { PageRequest } from "../../page.ts";

export interface Preferences {
  readonly prefer: readonly string[];
  readonly suggest: "true" | undefined;
}

export function preferencesOf({ query }: PageRequest): Preferences {
  return { prefer: query.getAll("prefer"), suggest: query.get("suggest") === "true" ? "true" : undefined };
}

export function hasPreferences({ prefer, suggest }: Preferences): boolean {
  return prefer.length > 0 || suggest !== undefined;
}

export function readReportFor(request: PageRequest): Promise<Report> {
  const { prefer, suggest } = preferencesOf(request);
  // The API splits a single value at commas, which a branch's name may hold. It does not split repeated ones.
  const repeated = prefer.length === 1 ? [...prefer, ...prefer] : prefer;
  return request.api.get(withQuery("/report", { prefer: repeated, suggest }));
}

/** Offers to prefer a branch, if that would put it in the order. It names the winners that it would overturn. */
export function PreferLink(props: { request: PageRequest; report: Report; name: string; short?: boolean }) {
  const { request, report, name, short } = props;
  const held = report.order.held.find((one) => one.name === name);
  if (held?.why !== "conflict" && held?.why !== "rehearsal_conflict") return null;
  const { prefer, suggest } = preferencesOf(request);
  const overturned = held.with.filter((other) => report.order.land.includes(other));
  const kept = prefer.filter((other) => other !== name && !overturned.includes(other));
  const href = withQuery(request.home, {
    prefer: overturned.length > 0 ? [name, ...kept] : [...kept, name],
    suggest,
  });
  return (
    <a class={short ? undefined : "button"} href={href}>
      Prefer{" "}
      <span class={short ? "unseen" : undefined}>
        <Name>{name}</Name>
      </span>
      {overturned.length > 0 &&
        ` ${held.why === "conflict" ? "instead of" : "ahead of"} ${listNames(overturned)}`}
    </a>
  );
}

/** Says what became of each preference. */
export function PreferencesNotice({ request, report: { order } }: { request: PageRequest; report: Report }) {
  const preferences = preferencesOf(request);
  if (!hasPreferences(preferences)) return null;
  const { prefer, suggest } = preferences;
  const winners = order.preferred.filter((name) => order.land.includes(name));
  const idle = [
    ...order.held.flatMap(({ name, detail }) =>
      order.preferred.includes(name) ? { name, why: detail } : [],
    ),
    ...order.passedOver,
  ];
  return (
    <Notice tone={idle.length > 0 ? "warn" : "busy"}>
      <p>
        {winners.length > 0
          ? `This order is rehearsed with a preference for ${listNames(winners)}.`
          : "No preference changes this order."}{" "}
        Nothing has been merged. <a href={request.home}>Drop all preferences</a>
      </p>
      <ul>
        {idle.map(({ name, why }) => (
          <li>
            The preference for <Name>{name}</Name> has no effect. {why}{" "}
            {prefer.includes(name) && (
              <a
                href={withQuery(request.home, { prefer: prefer.filter((other) => other !== name), suggest })}
              >
                Drop it
              </a>
            )}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
