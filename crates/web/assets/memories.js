// A project's memories: the search, the list, and the one that is open.

import { attempt, button, complaint, empty, facts, fill, h, heading, prose, segments, toast } from "./dom.js";
import { memoryDetail, memoryState, textForm } from "./memory.js";
import { get, href, post } from "./source.js";
import { capital, lastName, since } from "./words.js";

const MEMORIES_AT_FIRST = 40;
const SHELVES = { current: "In recall", unconfirmed: "Unconfirmed", superseded: "Superseded" };
const TYPES = ["preference", "correction", "gotcha", "decision", "episode"];

/** @type {(project: string, id: string | null) => Promise<View>} */
export async function memoriesView(project, id) {
  const search = { project, words: "", shelf: "current", most: MEMORIES_AT_FIRST };
  const [list, pane] = [h("div", "stack list"), h("div", { class: "stack pane", tabindex: -1 })];
  const columns = h("div", "columns memories", list, pane);
  const chooseProject = () => {
    location.hash = href("memory", { project: projects.value });
  };
  const projects = h("select", { "aria-label": "Project", onchange: chooseProject });

  /** @param {BriefMemory} memory */
  function row(memory) {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      attempt(() => open(memory.id).then(() => pane.focus()));
    };
    const about = facts(capital(memory.type), memory.global && "every project", since(memory.at));
    const link = {
      class: "card memory-row",
      href: href("memory", { project, id: memory.id }),
      "data-id": memory.id,
      onclick,
    };
    return h("a", link, h("span", "clamped", prose(memory.plain)), h("small", "spread", about, memoryState(memory)));
  }

  function nothing() {
    if (search.words) return empty("Nothing fits", "Try other words. This is the recall that agents get.");
    if (search.shelf !== "current") return empty(`Nothing is ${search.shelf}`);
    return empty(
      "Nothing is remembered here yet",
      "sakshi learns from your corrections, and from failures that get fixed. `sakshi review --learn` draws lessons from past runs.",
    );
  }

  /** @param {Partial<typeof search>} change */
  async function find(change = {}) {
    const asked = JSON.stringify(Object.assign(search, change));
    /** @type {Memories} */
    const found = await get("memories", search);
    if (asked !== JSON.stringify(search)) return;
    const isTwice = (/** @type {string} */ name) =>
      found.projects.filter((it) => lastName(it) === lastName(name)).length > 1;
    const option = (/** @type {string} */ name) =>
      Object.assign(h("option", {}, isTwice(name) ? name : lastName(name)), { value: name });
    fill(projects, found.projects.map(option));
    projects.value = project;
    const more =
      found.more &&
      h(
        "p",
        "centred",
        button("Show more", () => find({ most: search.most * 3 })),
      );
    fill(list, found.memories.length > 0 ? found.memories.map(row) : nothing(), more);
    mark();
  }

  function mark() {
    for (const link of list.querySelectorAll("a")) link.setAttribute("aria-current", String(link.dataset.id === id));
    columns.classList.toggle("opened", pane.hasChildNodes());
  }

  /** @param {string | null} wanted */
  async function open(wanted) {
    id = wanted;
    history.replaceState(null, "", href("memory", { project, id }));
    const detail = (/** @type {Memory} */ memory) =>
      memoryDetail(memory, project, (next) => open(next).then(() => find()));
    const body =
      wanted &&
      (await get("memory", { project, id }).then(detail, (error) => empty("It cannot be shown", complaint(error))));
    if (id !== wanted) return;
    fill(
      pane,
      body && [
        h(
          "p",
          "back",
          button("← All memories", () => open(null), "quiet"),
        ),
        body,
      ],
    );
    mark();
  }

  function add() {
    const type = h(
      "select",
      { "aria-label": "Type" },
      TYPES.map((name) => h("option", { value: name }, capital(name))),
    );
    const everywhere = h("input", { type: "checkbox" });
    const save = async (/** @type {string} */ text) => {
      const kept = await post("remember", { project, text, type: type.value, global: everywhere.checked });
      toast("Remembered.");
      await open(kept.id);
      await find();
    };
    const extra = h("div", "acts", type, h("label", {}, everywhere, "In every project"));
    id = null;
    fill(
      pane,
      h(
        "div",
        "card",
        textForm({ title: "What should be remembered?", extra, verb: "Remember", save, cancel: () => open(null) }),
      ),
    );
    mark();
  }

  const oninput = () => attempt(() => find({ words: field.value, most: MEMORIES_AT_FIRST }));
  /** @type {HTMLInputElement} */
  const field = h("input", {
    type: "search",
    placeholder: "Search memories",
    "aria-label": "Search memories",
    oninput,
  });
  const tools = h(
    "div",
    "tools",
    field,
    projects,
    segments("Show", SHELVES, search.shelf, (shelf) => find({ shelf })),
    button("Add a memory", add),
  );
  await Promise.all([find(), id && open(id)]);
  return {
    title: "Memory",
    node: h("div", "stack", heading(null, "What has been learned"), tools, columns),
    key(key) {
      if (key === "/") field.focus();
      return key === "/";
    },
  };
}
