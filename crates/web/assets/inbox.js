// The questions that wait for the person: those worth an interruption, and the digest of the rest.

import { askCard, closedRow } from "./ask.js";
import { card, empty, h, heading, steady, toast } from "./dom.js";
import { budgetCard, grantsCard, mutesCard } from "./settled.js";
import { get, post } from "./source.js";
import { counted } from "./words.js";

const MOST_ASKS = 50;

/** @type {(wanted: string | null) => Promise<View>} */
export async function inboxView(wanted) {
  const [top, list, aside] = [h("div"), h("div", "stack"), h("div", "stack")];
  const [drawTop, drawList, drawAside] = [top, list, aside].map(steady);
  const cards = () => [...list.querySelectorAll("article")];
  /** The ask that the number keys answer. Only the person moves it, or their own answer. */
  let selected = wanted;
  let movesOn = !wanted;
  /**
   * A newcomer goes to the end of its group, so that a click never lands on another question.
   * @type {Set<string>}
   */
  const seen = new Set();
  /** @type {Set<string>} */
  const answering = new Set();

  /** @param {string | null} id */
  function select(id) {
    selected = id;
    for (const node of cards()) node.classList.toggle("selected", node.dataset.id === id);
  }

  /** @type {(ask: Ask, text: string, how: { keep: boolean, refuses: boolean }) => Promise<void>} */
  async function answer({ id }, text, how) {
    if (answering.has(id)) return;
    answering.add(id);
    /** @type {Ask & { unkeepable: boolean }} */
    const answered = await post("answer", { id, text, ...how }).finally(() => answering.delete(id));
    movesOn = true;
    const why = answered.team?.asker
      ? "It is for another machine"
      : "The command holds a secret or is too long to keep";
    const once = answered.unkeepable && ` ${why}, so this counts once.`;
    const { text: said, allows, option } = answered.answer ?? {};
    const isWorded = allows === false && option === null;
    toast(
      isWorded
        ? `Taken as a refusal, so the command will not run. The agent is told: “${said}”`
        : [`Answered: ${said}.`, once],
    );
    await refresh();
  }

  async function refresh() {
    /** @type {Inbox} */
    const { waiting, closed, budget, grants, mutes } = await get("inbox");
    for (const { id } of waiting) seen.add(id);
    const order = [...seen];
    waiting.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
    const [open, deferred] = ["open", "deferred"].map((state) => waiting.filter((ask) => ask.state === state));
    const title = open.length > 0 ? `${counted(open.length, "question")} for you` : "Nothing is waiting on you";
    const keys = [
      h("kbd", {}, "1"),
      "–",
      h("kbd", {}, "4"),
      " answer the marked question. ",
      h("kbd", {}, "j"),
      " and ",
      h("kbd", {}, "k"),
      " move the mark.",
    ];
    drawTop((piece) =>
      piece([title, waiting.length > 0], () =>
        heading(null, title, waiting.length > 0 && h("p", "lede keys", h("span", {}, keys))),
      ),
    );
    drawList((piece) => {
      const askCards = (/** @type {Ask[]} */ asks) => [
        asks
          .filter((ask, place) => place < MOST_ASKS || ask.id === selected)
          .map((ask) =>
            piece([ask.id, ask.state, ask.askers.length, ask.team], () =>
              askCard(
                ask,
                (text, how) => answer(ask, text, how),
                () => select(ask.id),
              ),
            ),
          ),
        asks.length > MOST_ASKS && h("p", "muted", `${asks.length - MOST_ASKS} more appear as you answer these.`),
      ];
      return [
        askCards(open),
        deferred.length > 0 &&
          h(
            "div",
            "group",
            h("h2", "label", "The digest"),
            h("p", "muted", "These were not worth interrupting you for. Answer them when you like."),
          ),
        askCards(deferred),
        waiting.length === 0 &&
          empty(
            "The inbox is empty",
            "A question comes here when an agent is stuck, is about to do something that is hard to undo, or asks for itself with `sakshi ask`.",
          ),
        closed.length > 0 && piece(closed, () => card("Settled lately", h("ul", "plain-list", closed.map(closedRow)))),
      ];
    });
    drawAside((piece) => [
      // When the team was last fetched is no reason to draw anew.
      [budget?.team, budget].map(
        (it) => it && piece([it === budget, it.scopes, it.exclusions, !it.quiet_until, !it.team], () => budgetCard(it)),
      ),
      piece({ grants }, () => grantsCard(grants)),
      piece({ mutes }, () => mutesCard(mutes)),
    ]);
    if (movesOn && waiting.length > 0) {
      if (!waiting.some(({ id }) => id === selected)) selected = cards()[0].dataset.id ?? null;
      movesOn = false;
    }
    select(selected);
  }

  await refresh();
  const marked = () => cards().find((node) => node.dataset.id === selected);
  return {
    title: "Inbox",
    node: h("div", "stack", top, h("div", "columns", list, aside)),
    refresh,
    shown: () => wanted && marked()?.focus(),
    key(key) {
      const place = cards().findIndex((node) => node.dataset.id === selected);
      if (key === "j" || key === "k") cards()[Math.max(0, place + (key === "j" ? 1 : -1))]?.focus();
      else if (/^[1-9]$/.test(key))
        marked()?.querySelectorAll(".option")[Number(key) - 1]?.dispatchEvent(new UIEvent("click"));
      else return false;
      return true;
    },
  };
}
