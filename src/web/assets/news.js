/** Marks the branches that are new, or have changed, since the last visit. Only this browser knows what it has seen. */

/** Pages that follow each other this closely are one visit, so the marks survive a look at a conflict. */
const VISIT_GAP_MS = 30 * 60_000;

const key = `news ${location.pathname}`;

/** @typedef {{ seen: string[], latest: string[], atMs: number }} Visit */

function markRows(allSeen = false) {
  const notice = document.getElementById("news");
  if (!notice) return;
  const rows = [...document.querySelectorAll("[data-news]")];
  const latest = rows.map((row) => row.getAttribute("data-news") ?? "");
  /** @type {Visit | null} */
  const last = allSeen ? null : JSON.parse(localStorage.getItem(key) ?? "null");
  const seen = !last ? latest : Date.now() - last.atMs > VISIT_GAP_MS ? last.latest : last.seen;
  localStorage.setItem(key, JSON.stringify({ seen, latest, atMs: Date.now() }));

  const known = new Set(seen);
  const fresh = rows.filter((row, index) => row.classList.toggle("new", !known.has(latest[index])));
  notice.hidden = fresh.length === 0;
  const words =
    fresh.length === 1
      ? "1 branch is new or has changed"
      : `${fresh.length} branches are new or have changed`;
  notice.querySelector("span:not(.sign)")?.replaceChildren(words);
  return fresh;
}

for (const row of markRows() ?? [])
  for (let fold = row.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
document.addEventListener("refreshed", () => markRows());
addEventListener(
  "click",
  ({ target }) => target instanceof Element && target.matches("#news button") && markRows(true),
);
