// The parliament's count, for strengths other than those of the debate. A written page has no server
// to ask, so this repeats `chamber.rs` in the same order of operations; a test holds the two together.

const ROUNDING = 1e-12;

/** @type {(a: Count["tallies"][0], b: Count["tallies"][0]) => boolean} */
const ties = (a, b) => Math.abs(a.score - b.score) <= ROUNDING * Math.max(a.volume, b.volume);

/**
 * The earliest of the best actions that no veto rules out.
 * @type {(tallies: Count["tallies"], except: number | null) => number | null}
 */
function winner(tallies, except) {
  const open = tallies.filter((tally, action) => tally.vetoes.length === 0 && action !== except);
  if (open.length === 0) return null;
  const best = open.reduce((best, tally) => (tally.score >= best.score ? tally : best));
  return tallies.indexOf(open.find((tally) => ties(tally, best)) ?? best);
}

/** @type {(decision: Decision, strengths: number[]) => Count} */
export function recount(decision, strengths) {
  const tallies = decision.actions.map(({ bonus }, action) => {
    const weights = strengths.map((strength, voice) => strength * decision.stances[voice][action]);
    const vetoes = decision.voices.flatMap(({ veto }, voice) =>
      veto !== undefined && -weights[voice] >= veto * (1 - ROUNDING) ? [voice] : [],
    );
    const score = weights.reduce((sum, weight) => sum + weight, 0) + bonus;
    const volume = weights.reduce((sum, weight) => sum + Math.abs(weight), bonus);
    return { score, volume, weights, vetoes };
  });
  const chosen = winner(tallies, null);
  const runnerUp = winner(tallies, chosen);
  if (chosen === null || runnerUp === null) return { tallies, chosen, runnerUp, margin: null };
  const [first, second] = [tallies[chosen], tallies[runnerUp]];
  return { tallies, chosen, runnerUp, margin: ties(first, second) ? 0 : Math.max(first.score - second.score, 0) };
}
