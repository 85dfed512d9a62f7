// A debate: the actions with what each voice says of them, the result, and how else it could go.

import { button, card, empty, facts, fill, h, heading, pill, prose } from "./dom.js";
import { learnMutes, remarkBlock } from "./remark.js";
import { get, href, isLive, loadMoment, placeOf } from "./source.js";
import { stepLabel } from "./step.js";
import { actionName, avatar, voiceName, voiceSlider } from "./voices.js";
import { recount } from "./vote.js";
import { decimal, glossary, lastName, signed, termName, unmarked } from "./words.js";

/** @type {(sitting: Sitting, name: string) => string} */
function nameOfVoice(sitting, name) {
  return voiceName(
    sitting,
    sitting.decision.voices.findIndex((voice) => voice.name === name),
  );
}

/** @type {(who: Child, words: Child, weight: number, scale: number, isVeto?: boolean) => HTMLElement} */
function argumentRow(who, words, weight, scale, isVeto = false) {
  const side = weight < 0 ? "against" : "for";
  return h(
    "li",
    `argument ${side}`,
    who,
    h("p", {}, words),
    h("span", { class: "balance", "aria-hidden": "true" }, h("i", { "--share": Math.abs(weight) / scale })),
    h("span", "number", signed(weight), h("small", {}, isVeto ? "veto" : side)),
  );
}

/** @type {(sitting: Sitting, count: Count, action: number, scale: number) => HTMLElement} */
function actionCard(sitting, count, action, scale) {
  const { voices, actions, stances } = sitting.decision;
  const { weights, score, vetoes } = count.tallies[action];
  const speakers = [...weights.keys()].filter((voice) => weights[voice] !== 0);
  const asHeld = (/** @type {number} */ voice) => voices[voice].strength * stances[voice][action];
  speakers.sort((a, b) => asHeld(b) - asHeld(a));
  const rows = speakers.map((voice) => {
    const { criterion } = voices[voice];
    const words = [h("strong", {}, voiceName(sitting, voice)), criterion && h("q", {}, prose(criterion))];
    return argumentRow(avatar(sitting, voice), words, weights[voice], scale, vetoes.includes(voice));
  });
  const { bonus, name } = actions[action];
  if (bonus > 0)
    rows.push(argumentRow(h("span", "avatar plain", "→"), h("strong", {}, "Already under way"), bonus, scale));
  const isChosen = count.chosen === action;
  return h(
    "section",
    `card action ${isChosen ? "chosen" : ""} ${vetoes.length > 0 ? "vetoed" : ""}`,
    h(
      "header",
      {},
      h("h2", {}, actionName(sitting, name)),
      isChosen && pill("good", "Wins"),
      vetoes.length > 0 && pill("bad", "Vetoed"),
      // Arguments that cancel leave rounding dust.
      h("span", "number score", signed(Math.abs(score) <= scale * 1e-12 ? 0 : score)),
    ),
    rows.length > 0 ? h("ul", {}, rows) : h("p", "muted", "No voice speaks of it."),
  );
}

/** @type {(sitting: Sitting, count: Count, isChanged: boolean) => Child} */
function outcome(sitting, { chosen, runnerUp, margin }, isChanged) {
  if (chosen === null) return `Every action ${isChanged ? "would be" : "is"} vetoed.`;
  const name = (/** @type {number} */ action) => actionName(sitting, sitting.decision.actions[action].name);
  const start = [h("strong", {}, name(chosen)), isChanged ? " would win" : " wins"];
  if (runnerUp === null || margin === null) return [start, ", as the only action open."];
  return [
    start,
    margin === 0
      ? `, tied with “${name(runnerUp)}” and listed first.`
      : `, ${decimal(margin)} ahead of “${name(runnerUp)}”.`,
  ];
}

/** @type {(sitting: Sitting, tryOut: (voice: number, strength: number) => void) => HTMLElement} */
function closeness(sitting, tryOut) {
  const { flip, dissenters, voices } = sitting.decision;
  const dissent = dissenters.map(({ voice, prefers }) =>
    h(
      "p",
      {},
      h("strong", {}, nameOfVoice(sitting, voice)),
      prefers ? ` prefers “${actionName(sitting, prefers)}”.` : " objects, and likes nothing better.",
    ),
  );
  if (!flip) return h("div", "closeness", h("p", {}, "No change in one voice’s strength alters the result."), dissent);
  const then = flip.chosen ? `“${actionName(sitting, flip.chosen)}” wins` : "every action is vetoed";
  const change =
    flip.to === 0 ? "fall silent" : `${flip.to > flip.from ? "rise above" : "fall below"} ${decimal(flip.to)}`;
  // At the tipping point itself the two would tie, which shows less than a step beyond it.
  const voice = voices.findIndex((it) => it.name === flip.voice);
  const tryBeyond = () => {
    const at = (/** @type {number} */ strength) =>
      recount(
        sitting.decision,
        voices.map((it, place) => (place === voice ? strength : it.strength)),
      ).chosen;
    const beyond = flip.to * (flip.to > flip.from ? 1.1 : 0.9);
    tryOut(voice, at(beyond) === at(flip.to) ? beyond : flip.to);
  };
  const turn = h(
    "p",
    {},
    "Let ",
    h("strong", {}, nameOfVoice(sitting, flip.voice)),
    ` ${change}, and ${then}. `,
    button("Try it", tryBeyond, "inline"),
  );
  return h("div", "closeness", turn, dissent);
}

/** @type {(sitting: Sitting, ...aside: Child[]) => HTMLElement} */
export function chamber(sitting, ...aside) {
  const { voices, stances, actions } = sitting.decision;
  const held = voices.map((voice) => voice.strength);
  let strengths = held;
  const tryOut = (/** @type {number[]} */ tried) => {
    strengths = tried;
    draw();
  };
  const speaking = [...voices.keys()].filter((voice) => stances[voice].some((stance) => stance !== 0));
  const strongest = Math.max(0, ...speaking.map((voice) => held[voice]));
  const reach = strongest === 0 || (strongest > 0.05 && strongest <= 1.5) ? 2 : strongest * 2;
  const sliders = speaking.map((voice) =>
    voiceSlider(sitting, voice, reach, (strength) => tryOut(strengths.with(voice, strength))),
  );
  const silent = [...voices.keys()]
    .filter((voice) => !speaking.includes(voice))
    .map((voice) => voiceName(sitting, voice));

  const sentence = h("p", { role: "status" });
  const reset = button("Reset", () => tryOut(held));
  const result = h("div", "result", sentence, reset);
  const floor = h("div", "floor");
  const asHeld = recount(sitting.decision, held);
  const loudest = (/** @type {Count} */ count) =>
    count.tallies.flatMap((it) => it.weights).reduce((most, it) => Math.max(most, Math.abs(it)), 0);
  const leastScale = Math.max(loudest(asHeld), ...actions.map((action) => action.bonus));
  // The order is that of the debate as it was held, so that nothing jumps under a slider.
  const rank = (/** @type {number} */ action) =>
    action === asHeld.chosen ? Number.MAX_VALUE : asHeld.tallies[action].score;
  const order = [...actions.keys()].sort((a, b) => rank(b) - rank(a));
  function draw() {
    const count = recount(sitting.decision, strengths);
    const isChanged = strengths.some((strength, voice) => strength !== held[voice]);
    const scale = Math.max(leastScale, loudest(count));
    fill(sentence, outcome(sitting, count, isChanged));
    result.classList.toggle("turned", count.chosen !== asHeld.chosen);
    reset.hidden = !isChanged;
    fill(
      floor,
      order.map((action) => actionCard(sitting, count, action, scale)),
    );
    for (const [place, slider] of sliders.entries()) slider.show(strengths[speaking[place]]);
  }
  draw();

  const bench = card(
    "The voices",
    h("p", "muted", "Move a slider to see how the vote would go."),
    h(
      "ul",
      "voices",
      sliders.map((slider) => slider.node),
    ),
    closeness(sitting, (voice, strength) => tryOut(held.with(voice, strength))),
    silent.length > 0 && h("p", "muted", `Silent on this choice: ${silent.join(", ")}.`),
  );
  return h("div", "chamber", result, h("div", "columns debate", floor, bench, aside));
}

/** @type {(reasons: NonNullable<Detail["reasons"]>) => HTMLElement} */
function mindCard({ mind, affliction }) {
  const rows = mind.map(([id, level]) => {
    const term = glossary.terms[id];
    const classical = h("small", {}, term.sanskrit);
    return h(
      "li",
      term.troubles ? "troubling" : "",
      h("span", {}, termName(id), classical),
      h("span", "muted", term.meaning),
      h("span", { class: "meter", "--share": level }),
      h("span", "number", decimal(level)),
    );
  });
  const antidote = affliction && glossary.terms[affliction].antidote;
  const cure =
    antidote &&
    h(
      "p",
      "muted",
      "The antidote to ",
      termName(affliction),
      " is ",
      termName(antidote),
      `: ${glossary.terms[antidote].meaning}.`,
    );
  return card("What was stirred", h("ul", "levels", rows), cure);
}

/** @type {(place: Query, id: number) => Promise<View>} */
export async function stepDebateView(place, id) {
  const { head, moment, detail, mutes } = await loadMoment(place, id);
  learnMutes(mutes);
  const setting = { head, place: isLive ? placeOf(head) : { n: place.n } };
  const decision = detail?.reasons?.debate;
  const back = h("a", { href: href("run", { ...setting.place, at: id }) }, "← The run");
  const above = facts(
    back,
    lastName(head.project ?? head.file ?? ""),
    `Step ${moment.step}`,
    moment.tool && h("code", {}, stepLabel(moment)),
  );
  const goal = decision?.goal ?? head.goal;
  const node = h(
    "div",
    "stack",
    heading(above, "What should be done here?", goal && h("p", "lede", "The request was ", h("q", {}, unmarked(goal)))),
    remarkBlock(moment, setting, false),
    decision && detail?.reasons
      ? chamber(
          { decision, footings: detail.reasons.footings, ofLoop: true, project: head.project },
          mindCard(detail.reasons),
        )
      : empty(
          "No debate is on record",
          detail
            ? "None was held at this step, or it quoted a memory that has been forgotten."
            : "It was left out to keep this file small.",
        ),
  );
  return { title: `The debate at step ${moment.step}`, node };
}

/** @type {(id: string) => Promise<View>} */
export async function askDebateView(id) {
  /** @type {{ ask: Ask, record: number | null }} */
  const { ask, record } = await get("ask", { id });
  if (record !== null) return stepDebateView({}, record);
  const above = h("a", { href: href("inbox", { id }) }, "← The inbox");
  const body = ask.debate
    ? chamber({ decision: ask.debate, ofLoop: true })
    : empty("No debate is on record", "The agent asked this itself.");
  return { title: "A debate", node: h("div", "stack", heading(above, prose(ask.question)), body) };
}

/** @type {(decision: Decision) => View} */
export function loneDebateView(decision) {
  const title = decision.goal || "What should be done?";
  return { title, node: h("div", "stack", heading("A debate", title), chamber({ decision, ofLoop: false })) };
}
