// The frame around every view: the way between them, the keys, the theme, and news from the store.

import { changesView } from "./changes.js";
import { askDebateView, loneDebateView, stepDebateView } from "./debate.js";
import { complaint, empty, eye, fill, h, prose, toasts } from "./dom.js";
import { inboxView } from "./inbox.js";
import { memoriesView } from "./memories.js";
import { nowView } from "./now.js";
import { reviewView } from "./review.js";
import { runView } from "./run.js";
import { content, get, href, isLive } from "./source.js";
import { ago } from "./words.js";

const PULSE_MS = 1000;
/** Runs come to rest, and days end, without any news. */
const STALE_MS = 30_000;
const ECHO_MS = 400;
const TABS = [
  { view: "", label: "Now", key: "n" },
  { view: "inbox", label: "Inbox", key: "i" },
  { view: "memory", label: "Memory", key: "m" },
];

const stage = h("main");
const badge = h("span", { class: "badge", hidden: true });
const outage = h("p", { class: "outage", role: "alert", hidden: true });
const tabs = TABS.map(({ view, label, key }) =>
  h("a", { href: href(view), title: `Key: ${key}` }, label, view === "inbox" && badge),
);
/** @type {View | undefined} */
let onStage;
let openAsks = 0;
let lastDigitAt = -Infinity;
let lastNews = { pulse: "", at: 0 };

/** @type {(name: string, query: URLSearchParams) => View | Promise<View>} */
function viewOf(name, query) {
  if (content.mode === "debate") return loneDebateView(content.decision);
  const place = isLive ? { run: query.get("run"), agent: query.get("agent") } : { n: query.get("n") };
  if (name === "run") return runView(place, query.has("at") ? Number(query.get("at")) : null);
  if (name === "debate") return stepDebateView(place, Number(query.get("id")));
  if (content.mode === "review") return content.runs.length === 1 ? runView(place, null) : reviewView(content.runs);
  if (name === "changes") return changesView(query.get("run") ?? "");
  if (name === "inbox") return inboxView(query.get("id"));
  if (name === "ask") return askDebateView(query.get("id") ?? "");
  if (name === "memory") return memoriesView(query.get("project") ?? content.project, query.get("id"));
  return nowView();
}

function retitle() {
  document.title = `${openAsks > 0 ? `(${openAsks}) ` : ""}${onStage?.title ?? ""} · sakshi`;
}

let navigations = 0;
async function navigate() {
  const turn = ++navigations;
  const [name, search] = location.hash.slice("#/".length).split("?");
  // Keys must not reach the view that is being left.
  onStage = undefined;
  stage.ariaBusy = "true";
  /** @type {View} */
  let view;
  try {
    view = await viewOf(name, new URLSearchParams(search));
  } catch (error) {
    view = { title: "Not found", node: empty("This cannot be shown", complaint(error)) };
  }
  if (turn !== navigations) return;
  onStage = view;
  lastNews = { pulse: "", at: 0 };
  stage.ariaBusy = "false";
  fill(stage, view.node);
  const current = Math.max(
    0,
    TABS.findIndex((tab) => tab.view === name),
  );
  for (const [place, tab] of tabs.entries()) tab.ariaCurrent = place === current ? "page" : null;
  retitle();
  scrollTo(0, 0);
  if (turn > 1) stage.querySelector("h1")?.focus({ preventScroll: true });
  view.shown?.();
}

async function takePulse() {
  /** @type {{ open: number }} */
  const pulse = await get("pulse");
  openAsks = pulse.open;
  badge.hidden = openAsks === 0;
  fill(badge, openAsks);
  retitle();
  if (JSON.stringify(pulse) === lastNews.pulse && Date.now() - lastNews.at < STALE_MS) return;
  const view = onStage;
  await view?.refresh?.();
  if (view === onStage) lastNews = { pulse: JSON.stringify(pulse), at: Date.now() };
  for (const time of document.querySelectorAll("time")) time.textContent = ago(time.dateTime);
}

async function followStore() {
  let wake = () => {};
  addEventListener("stored", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    const fault = await takePulse().then(() => "", complaint);
    outage.hidden = !fault;
    if (outage.dataset.fault !== fault) fill(outage, prose(fault));
    outage.dataset.fault = fault;
    await new Promise((resume) => {
      wake = () => resume(undefined);
      setTimeout(wake, PULSE_MS);
    });
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing =
    event.target instanceof HTMLElement &&
    event.target.closest("textarea, select, input:not([type=range], [type=checkbox])");
  if (typing instanceof HTMLElement && event.key === "Escape") typing.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  // A digit that is held down, or bounces, must not answer one question after another.
  if (/^\d$/.test(event.key)) {
    const isEcho = event.repeat || event.timeStamp - lastDigitAt < ECHO_MS;
    lastDigitAt = event.timeStamp;
    if (isEcho) return;
  }
  const tab = isLive && TABS.find(({ key }) => key === event.key);
  if (tab) location.hash = href(tab.view);
  if (tab || onStage?.key?.(event.key)) event.preventDefault();
}

function themeSwitch() {
  const root = document.documentElement;
  // Storage may be forbidden, and then the choice lasts as long as the page.
  const remembering = (/** @type {() => unknown} */ act) =>
    Promise.resolve()
      .then(act)
      .catch(() => {});
  remembering(() => root.style.setProperty("color-scheme", localStorage.getItem("theme")));
  const onclick = () => {
    const isDark = root.style.colorScheme
      ? root.style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = isDark ? "light" : "dark";
    remembering(() => localStorage.setItem("theme", root.style.colorScheme));
  };
  return h("button", {
    type: "button",
    class: "theme",
    "aria-label": "Switch between light and dark",
    title: "Light or dark",
    onclick,
  });
}

const brand = h("a", { class: "brand", href: href("") }, eye(), h("span", {}, "sakshi"));
document.body.append(
  h("header", "bar", h("div", {}, brand, isLive && h("nav", {}, tabs), themeSwitch())),
  outage,
  stage,
  toasts,
);
addEventListener("hashchange", navigate);
addEventListener("keydown", onKey);
await navigate();
if (isLive) followStore();
