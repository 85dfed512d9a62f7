// What a run changed in its working tree, its snapshots, and the way back to one.

import { button, card, empty, facts, fill, h, heading, pill, prose, steady, toast } from "./dom.js";
import { get, href, post } from "./source.js";
import { counted, shortName, since } from "./words.js";

const SNAPSHOTS_AT_ONCE = 12;
/** With more files than this, each diff starts closed. */
const MOST_OPEN = 8;

/** @type {Record<string, string>} */
const REASONS = {
  start: "At the start",
  prompt: "At a prompt",
  "before-call": "Before a call",
  "after-call": "After a call",
  stop: "At a stop",
  "before-undo": "Before an undo",
  "after-undo": "After an undo",
};
/** @type {Record<string, string>} */
const ACTIONS = { restore: "Restore", merge: "Restore, keeping later changes:", remove: "Remove" };
/** @type {Record<string, string>} */
const LINES = { "+": "added", "-": "removed", "@": "place" };

/** @type {(file: FileDiff, open: boolean) => HTMLElement} */
function fileDiff({ path, change, added, removed, hunks, hidden, old_mode: from, new_mode: to }, open) {
  const mode = from && to && from !== to && `mode ${from} → ${to}`;
  const lines = () => hunks.match(/.*\n/g)?.map((line) => h("span", LINES[line[0]] ?? "", line));
  const body = h("div");
  const show = () => fill(body, hunks ? h("pre", "diff", lines()) : hidden && h("p", "muted", `Not shown: ${hidden}.`));
  const tally = facts(change !== "changed" && change, mode, added > 0 && `+${added}`, removed > 0 && `−${removed}`);
  const summary = h("summary", "spread", h("code", {}, path), h("small", {}, tally));
  if (open) show();
  return h("details", { class: "card file-diff", open, ontoggle: show }, summary, body);
}

/** @param {Obstacle} obstacle */
const obstacleLine = ({ path, why }) => h("li", "bad-text", h("code", {}, path), `: ${why}.`);

/**
 * Shows what an undo would do, and does it once the person agrees.
 * @type {(panel: HTMLElement, request: { run: string, to?: string }, refresh: () => Promise<void>) => Promise<void>}
 */
async function offerUndo(panel, request, refresh) {
  /** @type {Undone} */
  const { files, conflicts, left } = await post("undo", { ...request, dry_run: true });
  const close = () => fill(panel);
  async function confirm() {
    /** @type {Undone} */
    const done = await post("undo", request);
    const obstacles = [...done.conflicts, ...done.left];
    if (obstacles.length > 0) fill(panel, card("Not undone", h("ul", "plain-list", obstacles.map(obstacleLine))));
    else close();
    if (done.snapshot_before)
      toast(`Changed ${counted(done.files.length, "file")}. The snapshot “Before an undo” takes that back.`);
    // An undo stores no event, so no news would redraw the view.
    await refresh();
  }
  const canGo = conflicts.length === 0 && files.length > 0;
  const steps = canGo && files.map(({ path, action }) => h("li", {}, `${ACTIONS[action]} `, h("code", {}, path)));
  const words =
    conflicts.length > 0
      ? prose("This cannot be done whole. `sakshi undo` in a terminal can take single files.")
      : files.length === 0 && "There is nothing to undo.";
  fill(
    panel,
    card(
      request.to ? `Going back to ${request.to}` : "Bringing back the lost work",
      h("ul", "plain-list", steps, [...conflicts, ...left].map(obstacleLine)),
      words && h("p", "muted", words),
      h("div", "acts", canGo && button("Undo", confirm, "primary"), button(canGo ? "Cancel" : "Close", close, "quiet")),
    ),
  );
  panel.scrollIntoView({ block: "nearest" });
  panel.querySelector("button")?.focus();
}

/** @type {(list: SnapshotList, goBack: (id: string) => unknown, showMore: () => unknown) => HTMLElement} */
function snapshotsCard({ snapshots, more, skipped }, goBack, showMore) {
  const row = (/** @type {Snapshot} */ { id, step, at, reason, passing }) =>
    h(
      "li",
      "spread",
      h(
        "span",
        "snapshot",
        h("span", {}, REASONS[reason], passing && [" ", pill("good", "Tests passed")]),
        h("small", {}, facts(h("code", {}, id), `step ${step}`, since(at))),
      ),
      button("Go back", () => goBack(id)),
    );
  return card(
    "Snapshots",
    h("ol", "plain-list", snapshots.map(row)),
    more > 0 && button(`Show ${more} older`, showMore, "quiet"),
    skipped.length > 0 && h("p", "muted", `Too large to be saved: ${skipped.slice(0, 10).join(", ")}.`),
  );
}

/** @type {(run: string) => Promise<View>} */
export async function changesView(run) {
  const [panel, main, aside] = [h("div"), h("div", "stack"), h("div", "stack")];
  const [drawMain, drawAside] = [main, aside].map(steady);
  let limit = SNAPSHOTS_AT_ONCE;

  async function refresh() {
    /** @type {RunDiff} */
    const { files, unknown, lost, more } = await get("diff", { run });
    /** @type {SnapshotList} */
    const list = await get("snapshots", { run, limit });
    const showMore = () => {
      limit += list.more;
      return refresh();
    };
    const lostCard = () =>
      card(
        "Lost work",
        h(
          "p",
          {},
          prose(`This run removed work that was not its own from ${lost.map((it) => `\`${it}\``).join(", ")}.`),
        ),
        h(
          "div",
          "acts",
          button("Bring it back", () => offerUndo(panel, { run }, refresh), "primary"),
        ),
      );
    drawMain((piece) => [
      lost.length > 0 && piece(lost, lostCard),
      files.map((file) => piece(file, () => fileDiff(file, files.length <= MOST_OPEN))),
      files.length === 0 && piece("none", () => empty("No change of this run is left")),
      more > 0 && h("p", "muted", prose(`\`sakshi diff\` shows ${counted(more, "further file")}.`)),
      unknown.length > 0 && h("p", "muted", `It is not known who made some changes to ${unknown.join(", ")}.`),
    ]);
    drawAside((piece) =>
      piece(list, () => snapshotsCard(list, (to) => offerUndo(panel, { run, to }, refresh), showMore)),
    );
  }
  await refresh();
  const back = h("a", { href: href("run", { run }) }, `← Run ${shortName(run)}`);
  const lede = h("p", "lede", "What this run changed, apart from what others did.");
  const node = h("div", "stack", heading(back, "Changes", lede), panel, h("div", "columns changes", main, aside));
  return { title: "Changes", node, refresh };
}
