// A run's diff, its snapshots and undo, on the page.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, lines, prompt, shell } from "./scratch.js";
import { press, see, trial } from "./trial.js";

trial("lost work is brought back, and a run's changes are taken back to a snapshot", async (page, scratch) => {
  const [cart, draft] = ["cart.py", "draft.py"].map((name) => join(scratch.project, name));
  const observe = (/** @type {object} */ event) => scratch.run(["observe", "--tree"], lines([{ run: "r1", ...event }]));
  writeFileSync(cart, "total = 1\n");
  writeFileSync(draft, "def refund(order):\n    pass\n");
  observe(prompt("Mend the cart"));
  observe(call("./tidy"));
  writeFileSync(cart, "total = 1\nnote = '<img src=x onerror=alert(1)>'\n");
  rmSync(draft);
  observe(shell("./tidy"));

  await page.goto(await scratch.serve());
  await page.getByRole("link", { name: "Mend the cart" }).click();
  await page.getByRole("link", { name: "Changes and undo" }).click();
  await see(page.locator(".diff .added"), "<img src=x onerror=alert(1)>");
  await press(page, "Bring it back");
  await see(page, "Bringing back the lost work");
  assert.ok(!existsSync(draft), "nothing is written before the person agrees");
  await press(page, "Undo");
  await page.getByText("Lost work", { exact: true }).waitFor({ state: "detached" });
  assert.match(readFileSync(draft, "utf8"), /refund/);

  await press(page.getByRole("listitem").filter({ hasText: "At a prompt" }), "Go back");
  await press(page, "Undo");
  await see(page, "No change of this run is left");
  assert.equal(readFileSync(cart, "utf8"), "total = 1\n");
});
