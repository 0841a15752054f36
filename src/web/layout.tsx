/** The layout around every page: the header, the tabs and the notices. */

import type { Child, PropsWithChildren } from "hono/jsx";
import type { Caller } from "../api/route.ts";
import type { Api } from "./api.ts";
import { ICON } from "./assets.ts";
import { homeOf } from "./links.ts";

const TABS = {
  "": "Portfolio",
  queue: "Queue",
  board: "Board",
  phases: "Phases",
  runs: "Runs",
  plans: "Plans",
  checkpoints: "Checkpoints",
  inbox: "Inbox",
  settings: "Settings",
};
const PLANS_COUNTED_MAX = 100;

/** What the header shows about a repository. */
export interface Navigation {
  readonly repository: string;
  /** The id of the newest event before the page's data was read. Live updates start after it. */
  readonly lastEventId: string;
  /** For each tab, the count of items that wait for a person. */
  readonly waiting: Readonly<Record<string, string | false>>;
}

export async function readNavigation(api: Api, repository: string): Promise<Navigation> {
  const [events, inbox, plans] = await Promise.all([
    api.get<{ lastId: string }>("/events?limit=1"),
    api.get<{ unacked: number }>("/inbox?limit=1"),
    api.get<{ sessions: unknown[]; cursor: string | null }>(
      `/sessions?pending=true&limit=${PLANS_COUNTED_MAX}`,
    ),
  ]);
  return {
    repository,
    lastEventId: events.lastId,
    waiting: {
      inbox: inbox.unacked > 0 && inbox.unacked.toLocaleString("en"),
      plans: plans.sessions.length > 0 && `${plans.sessions.length}${plans.cursor ? "+" : ""}`,
    },
  };
}

interface LayoutProps {
  readonly caller?: Caller;
  readonly navigation?: Navigation;
  /** The page's path below its repository's. */
  readonly path?: string;
  /** The result of the last action. It stays through live updates. */
  readonly notice?: Child;
}

export function Layout({ caller, navigation, path = "", notice, children }: PropsWithChildren<LayoutProps>) {
  const home = navigation && homeOf(navigation.repository);
  return (
    <>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="top">
        <div class="bar">
          <a class="brand" href="/">
            <img src={ICON.url} alt="" width="22" height="22" />
            <span>Branchyard</span>
          </a>
          {navigation && (
            <a class="repository" href={home}>
              {navigation.repository}
            </a>
          )}
          {caller && (
            <Account caller={caller} events={home && `${home}/events`} after={navigation?.lastEventId} />
          )}
        </div>
        {navigation && <Tabs navigation={navigation} path={path} />}
      </header>
      <main id="main">
        <div id="notices" data-kept="">
          {notice}
        </div>
        {children}
      </main>
    </>
  );
}

function Account({ caller, events, after }: { caller: Caller; events?: string; after?: string }) {
  return (
    <div class="account">
      <span id="live" role="status" data-kept="" data-events={events} data-after={after} />
      <span class="who">
        {caller === "admin" ? "admin" : "scope" in caller ? `${caller.name} · ${caller.scope}` : caller.name}
      </span>
      <form method="post" action="/ui/sign-out">
        <button type="submit" class="plain">
          Sign out
        </button>
      </form>
    </div>
  );
}

function Tabs({ navigation: { repository, waiting }, path }: { navigation: Navigation; path: string }) {
  const [, section = ""] = path.split("/");
  const current = Object.hasOwn(TABS, section) ? section : section === "cards" ? "board" : "";
  return (
    <nav class="tabs" aria-label="Repository">
      {Object.entries(TABS).map(([tab, label]) => (
        <a href={homeOf(repository) + (tab && `/${tab}`)} aria-current={tab === current ? "page" : undefined}>
          {label}
          {waiting[tab] && (
            <span class="count urgent">
              {waiting[tab]}
              <span class="unseen"> waiting</span>
            </span>
          )}
        </a>
      ))}
    </nav>
  );
}
