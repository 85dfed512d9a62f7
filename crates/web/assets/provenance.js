// A memory's provenance, drawn from its sources at the top to what came of it at the bottom.

import { h, prose, svg } from "./dom.js";
import { href } from "./source.js";
import { capital } from "./words.js";

/** The share of a layer's height that its boxes take. */
const BOX = 0.68;

/** @type {(node: Graph["nodes"][0], project: string) => { link: string | false, kind: string, words: Child }} */
function described({ name, memory, run, layer }, project) {
  if (!memory) return { link: !!run && href("run", { run }), kind: run ? "Run" : "Source", words: run ?? name };
  const kind = layer === 0 ? "This memory" : capital(memory.type);
  return { link: layer !== 0 && href("memory", { project, id: name }), kind, words: prose(memory.plain) };
}

/** @type {(graph: Graph, project: string) => Child} */
export function provenance({ nodes, links, more }, project) {
  if (nodes.length < 2)
    return h("p", "muted", "It stands alone: it names no source, and nothing has been drawn from it.");
  const depths = [...new Set(nodes.map((node) => node.layer))].sort((a, b) => a - b);
  const layers = depths.map((depth) => nodes.filter((node) => node.layer === depth));
  const spots = nodes.map((node) => {
    const row = depths.indexOf(node.layer);
    return { x: (layers[row].indexOf(node) + 0.5) / layers[row].length, row };
  });
  const lines = links.map(({ from, to, supersedes }) => {
    const [start, end] = [spots[from].row + BOX, spots[to].row];
    const middle = (start + end) / 2;
    const d = `M${spots[from].x} ${start}C${spots[from].x} ${middle} ${spots[to].x} ${middle} ${spots[to].x} ${end}`;
    return svg("path", { class: supersedes && "supersedes", d });
  });
  const boxes = nodes.map((node, place) => {
    const { link, kind, words } = described(node, project);
    const { x, row } = spots[place];
    const look = `node ${node.layer === 0 ? "own" : ""} ${node.memory ? "" : "outside"}`;
    const spot = {
      class: look,
      href: link,
      title: node.memory?.plain ?? node.name,
      "--x": x,
      "--row": row,
      "--across": layers[row].length,
    };
    return h(
      link ? "a" : "div",
      spot,
      h("small", {}, kind, node.memory?.superseded_by && ", superseded"),
      h("span", "clamped", words),
    );
  });
  const height = layers.length - 1 + BOX;
  const size = {
    class: "graph",
    "--height": height,
    "--box": BOX,
    "--widest": Math.max(...layers.map((layer) => layer.length)),
  };
  const drawing = svg("svg", { viewBox: `0 0 1 ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" }, lines);
  return [
    h("div", "scrolls", h("div", size, drawing, boxes)),
    h(
      "p",
      "muted",
      "Sources are above what came of them.",
      links.some((link) => link.supersedes) && " A dashed line leads to what took a memory’s place.",
      more && " Only the nearest are drawn.",
    ),
  ];
}
