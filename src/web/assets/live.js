/** Refreshes a page in place when its data changes. Every link and form also works without this script. */

const SOON_MS = 1000;
/** The page polls too, because neither a push nor a delivery to chat raises an event. */
const POLL_MS = 30_000;

const status = document.getElementById("live");
/** @type {EventSource | undefined} */
let stream;
let lastEventId = status?.dataset.after ?? "";
let timer = 0;
let dueMs = Infinity;
let refreshing = false;
let sending = false;

/** @param {number} delayMs */
function refreshWithin(delayMs) {
  if (Date.now() + delayMs >= dueMs) return;
  dueMs = Date.now() + delayMs;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    dueMs = Infinity;
    if (document.hidden) return;
    if (refreshing || sending) return refreshWithin(SOON_MS);
    refreshing = true;
    const state = await refresh().catch(() => "Offline");
    refreshing = false;
    show(state);
    refreshWithin(state === "Updating" || isBusy() ? SOON_MS : POLL_MS);
  }, delayMs);
}

/** Fetches the page again and updates it in place, unless that fails. Returns the text for the status indicator. */
async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected) return "Signed out";
  const working = response.status === 202;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const replaces = response.status === 200 || "working" in document.body.dataset;
  showFailure(replaces ? null : page.querySelector("[data-key=error] .notice"));
  if (replaces) {
    // A verdict is on the plan that the person read, so that plan is never swapped while it is on screen.
    if (pinOf(document) && pinOf(document) !== pinOf(page)) {
      document.getElementById("outdated")?.removeAttribute("hidden");
      return "Out of date";
    }
    document.title = page.title;
    keepingFocus(() => morph(document.body, page.body));
    document.dispatchEvent(new Event("refreshed"));
  }
  listen();
  return working ? "Updating" : response.ok ? "Live" : "Out of date";
}

/**
 * Says why the page could not be refreshed, above what it last showed. `null` takes that notice away.
 * @param {Element | null} notice
 */
function showFailure(notice) {
  document.getElementById("failure")?.remove();
  // A page that itself shows the error needs no second notice.
  if (!notice || document.querySelector("[data-key=error]")) return;
  notice.id = "failure";
  notice.lastElementChild?.prepend("What this page shows may be out of date. ");
  document.getElementById("notices")?.append(notice);
}

/** A run's output raises no events. */
function isBusy() {
  return !!document.querySelector("[data-busy]");
}

/** @param {Document} page */
function pinOf(page) {
  return page.querySelector("[data-pin]")?.getAttribute("data-pin");
}

/** @param {string} state */
function show(state) {
  if (!status || status.textContent === state) return;
  status.textContent = state;
  status.dataset.state = state;
}

/** Opens the event stream. A hidden tab closes it, since a browser allows few connections to one host. */
function listen() {
  if (document.hidden) return stream?.close();
  if (!status?.dataset.events || (stream && stream.readyState !== EventSource.CLOSED)) return;
  stream = new EventSource(`${status.dataset.events}?cursor=${lastEventId}`);
  // A stream that was refused is not reopened until the next poll.
  stream.onerror = () => stream?.readyState === EventSource.CONNECTING && refreshWithin(SOON_MS);
  stream.onopen = () => status.dataset.state === "Offline" && refreshWithin(0);
  stream.onmessage = (event) => {
    lastEventId = event.lastEventId;
    refreshWithin(SOON_MS);
  };
}

/**
 * Applies a change. If it removes the focused element, the nearest ancestor that remains gets the focus.
 * @param {() => void} change
 */
function keepingFocus(change) {
  const holders = [];
  for (let element = document.activeElement; element; element = element.parentElement) holders.push(element);
  change();
  const holder = holders.find((element) => element.isConnected);
  if (!(holder instanceof HTMLElement) || holder === document.activeElement) return;
  if (holder !== holders[0]) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

/**
 * Changes `old` to match `fresh`, except for typed input, open `details`, and elements marked `data-kept`.
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh) || old.matches("[data-kept], textarea, select, input:not([type=hidden])"))
    return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "tabindex" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const spare = Map.groupBy(old.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const match = spare.get(keyOf(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const child of [...spare.values()].flat()) {
    if (!(child instanceof Element && child.matches("[data-kept]"))) child.remove();
  }
  let next = old.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else old.insertBefore(child, next);
  }
}

/** @param {Node} node */
function keyOf(node) {
  const names =
    node instanceof Element ? ["id", "data-key", "href"].map((name) => node.getAttribute(name)) : [];
  return [node.nodeName, ...names].join(" ");
}

addEventListener("submit", (event) => {
  // Only a form that changes something must not be sent twice. A search may not even leave the page.
  if (!(event.target instanceof HTMLFormElement) || event.target.method !== "post") return;
  if (sending) return event.preventDefault();
  sending = true;
  event.submitter?.setAttribute("aria-busy", "true");
});

/** Allows forms to be sent again, after the user came back to the page or stopped its request. */
function release() {
  sending = false;
  document.querySelector("button[aria-busy]")?.removeAttribute("aria-busy");
}
addEventListener("pageshow", release);
addEventListener("keydown", ({ key }) => key === "Escape" && release());

if (status) {
  const working = "working" in document.body.dataset;
  show(working ? "Updating" : status.dataset.events ? "Live" : "");
  refreshWithin(working || isBusy() ? SOON_MS : POLL_MS);
  listen();
  document.addEventListener("visibilitychange", () => {
    listen();
    refreshWithin(0);
  });
}
