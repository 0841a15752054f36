/** The dashboard's files, which the bundler puts inside the Worker. */

import { concatBytes } from "../git/bytes.ts";
import { sha256 } from "../util/hash.ts";
import base from "./assets/base.css" with { type: "bytes" };
import components from "./assets/components.css" with { type: "bytes" };
import icon from "./assets/icon.svg" with { type: "bytes" };
import live from "./assets/live.js" with { type: "bytes" };
import news from "./assets/news.js" with { type: "bytes" };
import pages from "./assets/pages.css" with { type: "bytes" };
import portfolio from "./assets/portfolio.css" with { type: "bytes" };

/** An asset's URL changes with its content, so a browser may cache it for good. */
function asset(name: string, type: string, bytes: Uint8Array) {
  const path = `/ui/${name}`;
  return { path, url: `${path}?v=${sha256(bytes).slice(0, 12)}`, type, bytes };
}

export const ICON = asset("icon.svg", "image/svg+xml", icon);
export const SCRIPTS = Object.entries({ "live.js": live, "news.js": news }).map(([name, bytes]) =>
  asset(name, "text/javascript; charset=utf-8", bytes),
);
export const STYLE = asset(
  "style.css",
  "text/css; charset=utf-8",
  concatBytes([base, components, portfolio, pages]),
);
