// How the page draws a team. Its replies are real ones with a team's keys added; that the server
// gives those keys is tested against PostgreSQL, in `crates/cli/tests/cli/ui.rs`.

import assert from "node:assert/strict";
import { call, prompt } from "./scratch.js";
import { see, trial } from "./trial.js";

trial("a teammate's run, ask and budget are shown as theirs, and as text", async (page, scratch) => {
  const member = "<b>asha</b>";
  const team = { asker: member, queued: false, fallback: false };
  /** @type {(path: string, change: (reply: any) => void) => Promise<unknown>} */
  const amend = (path, change) =>
    page.route(`**/api/${path}*`, async (route) => {
      const json = await (await route.fetch()).json();
      change(json);
      await route.fulfill({ json });
    });
  await amend("now", (now) => {
    const runs = [{ head: { ...now.runs.pop().head, member }, standing: "asking" }];
    now.team = { runs, members: 2, fetched: "2020-01-01T00:00:00Z" };
  });
  await amend("inbox", (inbox) => {
    Object.assign(inbox.waiting[0], { team, askers: [] });
    inbox.budget.team = { ...inbox.budget, fetched: "2020-01-01T00:00:00Z" };
  });
  scratch.observe("held", [prompt("Tidy the history"), call("git push --force origin main")]);
  await page.goto(await scratch.serve());
  await see(page.locator(".teammate", { hasText: "Tidy the history" }), member);
  await see(page, "was last reached");

  await page.keyboard.press("i");
  await see(page.locator(".ask"), member);
  assert.deepEqual(await page.locator(".option span").allTextContents(), ["Allow once", "Refuse"]);
  await see(page, "The team’s interruptions");
  await see(page, "In projects that are not shared");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
