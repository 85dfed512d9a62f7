// Where the data comes from: the server, or the page itself.

/** @type {Content} */
export const content = JSON.parse(document.getElementById("content")?.textContent ?? "");
export const isLive = content.mode === "live";

const token = new URLSearchParams(location.search).get("token");

/** @param {Query} query */
function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}

/**
 * The address of a view. It starts with `#`, so no text can make it lead elsewhere.
 * @type {(view: string, query?: Query) => string}
 */
export function href(view, query = {}) {
  const search = queryString(query);
  return `#/${view}${search && `?${search}`}`;
}

/** @type {(path: string, body?: unknown) => Promise<any>} */
async function call(path, body) {
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: body ? JSON.stringify(body) : null,
    // The origin alone, without the token. With no referrer at all, some browsers hide the origin too.
    referrerPolicy: "strict-origin",
  }).catch(() => {
    throw new Error("The server does not answer. Start `sakshi ui` again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = (path, query = {}) => call(`${path}?${queryString(query)}`);

/** @type {(path: string, body: unknown) => Promise<any>} */
export async function post(path, body) {
  const answer = await call(path, body);
  dispatchEvent(new Event("stored"));
  return answer;
}

/** @param {Query} place */
function replayed(place) {
  const run = content.mode === "review" ? content.runs[Number(place.n ?? 0)] : undefined;
  if (!run) throw new Error("This file holds no such run.");
  return run;
}

/**
 * A run, with its moments after the one whose id is given.
 * @type {(place: Query, after: number) => Promise<RunNews>}
 */
export async function loadRun(place, after) {
  if (isLive) return get("run", { ...place, after });
  const run = replayed(place);
  return { head: run, moments: run.moments, receipt: run.receipt, omitted: run.omitted };
}

/** @type {(place: Query, id: number) => Promise<Opened>} */
export async function loadMoment(place, id) {
  if (isLive) return get("record", { id });
  const run = replayed(place);
  const moment = run.moments[id];
  if (!moment) throw new Error("This file holds no such step.");
  return { head: run, moment, detail: run.details[id] ?? null };
}

/** @param {{ run: string | null, agent: string | null }} run */
export const placeOf = ({ run, agent }) => ({ run, agent });
