// The page's count against the parliament's, on seeded debates with many ties and vetoes.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { recount } from "../assets/vote.js";
import { Scratch } from "./scratch.js";

const scratch = new Scratch();
after(() => scratch.remove());

let seed = 7;
/** @type {<T>(...choices: T[]) => T} */
function pick(...choices) {
  seed = (seed * 48_271) % 2_147_483_647;
  return choices[seed % choices.length];
}

const ARCHETYPES = ["a", "b", "c"];
/** @type {() => number} */
const strength = () => pick(0, 0, 0.1, 0.2, 0.3, 0.5, 1, 1.7);
const lean = () => pick(-1, -1, -0.5, 0, 0.3, 1, 1);

function anyDebate() {
  const voice = (/** @type {unknown} */ _, /** @type {number} */ n) => ({
    name: `v${n}`,
    archetype: pick(...ARCHETYPES),
    valence: lean(),
    strength: strength(),
    veto: pick(undefined, undefined, 0.1, 0.3),
  });
  const action = (/** @type {unknown} */ _, /** @type {number} */ n) => ({
    name: `a${n}`,
    affinity: Object.fromEntries(ARCHETYPES.map((archetype) => [archetype, lean()])),
  });
  return {
    voices: Array.from({ length: pick(1, 3, 5) }, voice),
    actions: Array.from({ length: pick(1, 2, 4) }, action),
    relevance: { a: pick(0, 0.5, 1) },
    commitment: pick(undefined, { action: "a0", bonus: 0.1 }),
  };
}

/** @type {(debate: { voices: object[] }, strengths: number[]) => Decision} The parliament's, once the page has agreed. */
function assertAgreement(debate, strengths) {
  const decide = (/** @type {object} */ it) => scratch.json(["debate"], JSON.stringify(it))[0];
  /** @type {Decision} */
  const expected = decide({
    ...debate,
    voices: debate.voices.map((voice, n) => ({ ...voice, strength: strengths[n] })),
  });
  const { chosen, runnerUp, margin, tallies } = recount(decide(debate), strengths);
  const name = (/** @type {number | null} */ action) => (action === null ? null : expected.actions[action].name);
  assert.deepEqual(
    [name(chosen), name(runnerUp), margin, tallies.map((it) => [it.score + 0, it.vetoes.map((n) => `v${n}`)])],
    [expected.chosen, expected.runner_up, expected.margin, expected.actions.map((it) => [it.score + 0, it.vetoed_by])],
    JSON.stringify({ debate, strengths }),
  );
  return expected;
}

test("other strengths give the parliament's result, to the last bit, at its tipping points too", () => {
  const met = new Set();
  for (let round = 0; round < 100; round++) {
    const debate = anyDebate();
    const strengths = debate.voices.map(strength);
    const { chosen, margin, flip } = assertAgreement(debate, strengths);
    met.add(chosen === null ? "deadlock" : margin === 0 ? "tie" : "win");
    if (flip) assertAgreement(debate, strengths.with(Number(flip.voice.slice(1)), flip.to));
  }
  assert.equal(met.size, 3);
});
