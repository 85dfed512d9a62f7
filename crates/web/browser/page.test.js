// The page in Chromium, on the real binary.

import assert from "node:assert/strict";
import { call, lines, loop, prompt, repository, shell } from "./scratch.js";
import { press, see, trial } from "./trial.js";

/** @typedef {import("./scratch.js").Page} Page */

trial("an event appears without a reload, and Ctrl-C ends the server under the page", async (page, scratch) => {
  let loads = 0;
  page.on("load", () => loads++);
  await page.goto(await scratch.serve());
  await see(page, "No runs yet");
  scratch.observe("r1", [prompt("Mend the cart"), shell("ls")]);
  await page.getByRole("link", { name: "Mend the cart" }).click();
  await page.locator("summary.step").click();
  await see(page, "Landed as");
  scratch.observe("r1", loop("make test"));
  await see(page.locator(".timeline"), "Going in circles");
  assert.equal(await page.locator("details[open]").count(), 1, "what was opened stays open");
  assert.equal(loads, 1);
  await scratch.interrupt();
  await see(page, "The server does not answer");
});

trial("a run that needs its person comes before a later one", async (page, scratch) => {
  scratch.observe("held", [prompt("Tidy the history"), call("git push --force origin main")]);
  scratch.observe("busy", [prompt("Write the manual"), shell("ls")]);
  await page.goto(await scratch.serve());
  await see(page, "1 thing needs you");
  const [first, second] = await page.locator(".run-card").allTextContents();
  assert.match(first, /git push --force origin main.*Tidy the history/);
  assert.match(second, /Write the manual/);
});

trial("asks are answered by a click and by a key, and the agents get the answers", async (page, scratch) => {
  const [push, reset] = [call("git push --force origin main"), call("git reset --hard")];
  scratch.observe("a", [push]);
  scratch.observe("b", [reset]);
  await page.goto(await scratch.serve());
  await see(page, "2 things need you");
  await page.keyboard.press("i");
  await press(page.locator(".ask", { hasText: "git reset" }), "Never allow in this project");
  await page.locator(".ask.selected", { hasText: "git push" }).waitFor();
  await page.keyboard.press("1");
  await see(page, "The inbox is empty");
  assert.notEqual(scratch.observe("a", [push])[0].action, "ask");
  assert.equal(scratch.observe("c", [reset])[0].action, "deny");

  const never = page.getByRole("listitem").filter({ hasText: "Never allowed" });
  await press(never, "Revoke");
  await never.waitFor({ state: "detached" });
  assert.equal(scratch.observe("d", [reset])[0].action, "ask");
});

trial("leave to run a command once can be taken back until it is used", async (page, scratch) => {
  const push = call("git push --force origin main");
  scratch.observe("a", [push]);
  await page.goto(await scratch.serve());
  await see(page, "1 thing needs you");
  await page.keyboard.press("i");
  await press(page, "Allow once");
  await see(page, "Allowed once, and not yet run");
  await press(page, "Revoke");
  await see(page, "None. An answer of");
  assert.equal(scratch.observe("a", [push])[0].action, "ask");
});

trial("a review's totals tell messages to agents from notices to the person", async (page, scratch) => {
  const edit = { kind: "tool", tool: "edit", input: "cart.py", old: "1", new: "2" };
  const unchecked = [prompt("Mend the cart"), edit, { kind: "stop", text: "Done." }];
  const runs = [unchecked, loop("make")].flatMap((events, n) => events.map((event) => ({ ...event, run: `r${n}` })));
  await page.goto(scratch.written(["review", "-"], lines(runs)));
  await see(page, "1 message to agents and 1 notice to you");
});

trial("a double click answers one ask", async (page, scratch) => {
  scratch.observe("a", [call("git push --force origin main")]);
  scratch.observe("b", [call("git push --force origin next")]);
  await page.goto(`${await scratch.serve()}#/inbox`);
  await page.getByText("Allow once").first().hover();
  const click = (/** @type {number} */ clickCount) =>
    page.mouse.down({ clickCount }).then(() => page.mouse.up({ clickCount }));
  await click(1);
  await see(page, "1 question for you");
  await click(2);
  await page.locator(".suggested").click();
  await see(page, "Answered: Refuse.");
});

trial("a new ask takes neither the mark nor what is being typed", async (page, scratch) => {
  scratch.observe("a", [...loop("make"), ...loop("make")]);
  await page.goto(`${await scratch.serve()}#/inbox`);
  await page.getByLabel("Or answer in your own words").pressSequentially("Use 1 job");
  scratch.observe("b", [call("git push --force origin main")]);
  await see(page, "2 questions for you");
  assert.match(await page.locator(".ask.selected").innerText(), /stuck on make/);
  await page.keyboard.press("Enter");
  await see(page, "1 question for you");
  assert.match(scratch.observe("a", [shell("ls")])[0].message, /Use 1 job/);
});

trial("a slider flips a vote of the loop", async (page, scratch) => {
  const events = lines([...loop("make"), ...loop("make")]);
  await page.goto(scratch.written(["review", "-"], events));
  await page.locator(".remark", { hasText: "would have asked you" }).getByText("See the debate").click();
  await see(page, "Ask the person wins");
  await see(page, /From forgetfulness\s0\.\d\d/);
  await page.getByLabel("Strength of Perspective").press("Home");
  await see(page, "Change approach would win");
  await page.getByLabel("Strength of Doubt").press("End");
  await page.locator(".chosen", { hasText: "Examine an assumption" }).waitFor();
  await press(page, "Reset");
  await see(page, "Ask the person wins");
});

trial("the tipping point that a written debate offers does turn it", async (page, scratch) => {
  const file = repository("examples/traitor.json");
  const [{ chosen, flip }] = scratch.json(["debate", file]);
  await page.goto(scratch.written(["debate", file]));
  await see(page, `${chosen} wins`);
  await press(page, "Try it");
  await see(page, `${flip.chosen} would win`);
});

trial("“This was wrong” mutes one kind for one command, and can be undone", async (page, scratch) => {
  const speaks = (/** @type {string} */ run, /** @type {string} */ command) =>
    scratch.observe(run, loop(command))[2].message !== null;
  assert.ok(speaks("r1", "make docs"));
  await page.goto(`${await scratch.serve()}#/run?run=r1`);
  await press(page, "This was wrong");
  await see(page, "is muted for make docs in shop");
  assert.deepEqual([speaks("r2", "make docs"), speaks("r3", "make test")], [false, true]);
  await press(page, "Undo");
  await see(page, "This was wrong");
  assert.deepEqual(scratch.json(["mute"]), []);
});

trial("“This was wrong” asks before it frees a destructive call, and frees only that call", async (page, scratch) => {
  let runs = 0;
  const isHeld = (/** @type {string} */ command) => scratch.observe(`r${++runs}`, [call(command)])[0].action === "ask";
  scratch.checkOut("feat");
  assert.ok(isHeld("git push --force"));
  await page.goto(`${await scratch.serve()}#/run?run=r1`);
  await press(page, "This was wrong");
  await see(page, "on branch feat? That call would run without being held back");
  await press(page, "Cancel");
  assert.deepEqual(scratch.json(["mute"]), []);
  await press(page, "This was wrong");
  await press(page, "Let it run");
  await see(page, "That call is no longer held back");
  const held = ["", " origin main", " --all", " --mirror"].map((more) => isHeld(`git push --force${more}`));
  assert.deepEqual(held, [false, true, true, true]);
  scratch.checkOut("main");
  assert.ok(isHeld("git push --force"));
  await press(page, "Undo");
  await see(page, "This was wrong");
  assert.deepEqual(scratch.json(["mute"]), []);
});

trial("words in the box for a refusal allow nothing, and a refusal can be taken back", async (page, scratch) => {
  const action = () => scratch.observe("a", [call("git push --force")])[0].action;
  scratch.checkOut("feat");
  action();
  await page.goto(`${await scratch.serve()}#/inbox`);
  const box = page.getByLabel("Or refuse in your own words");
  for (const words of ["ok", "1", "Allow once", "always"]) {
    await box.fill(words);
    await box.press("Enter");
    await see(page, `${words} chooses no option, and nothing is recorded`);
    assert.equal(action(), "ask");
  }
  await box.fill("yes but use --force-with-lease");
  await box.press("Enter");
  await see(page, "Taken as a refusal");
  await see(page, "Refused, in shop on feat, until");
  assert.equal(action(), "deny");
  await press(page, "Revoke");
  await see(page, "None. An answer of");
  assert.equal(action(), "ask");
});

trial("a learned memory is found, traced, confirmed, edited, superseded and forgotten", async (page, scratch) => {
  scratch.observe("teacher", [prompt("No, never use npm here, always use pnpm.")]);
  scratch.run(["memory", "remember", "Deploy with make ship"]);
  const stored = () => scratch.json(["memory", "list", "--all", "--type", "preference"]);
  await page.goto(`${await scratch.serve()}#/memory`);
  await see(page, "Deploy with");
  await page.keyboard.press("/");
  await page.keyboard.type("pnpm");
  await page.getByText("Deploy with").waitFor({ state: "detached" });
  await page.locator(".memory-row").click();
  assert.equal(await page.locator("a.node").getAttribute("href"), "#/run?run=teacher");

  await press(page, "Confirm");
  await see(page.locator(".memory"), /^Confirmed$/);
  await press(page, "Edit");
  await page.getByLabel("Its text").fill(" ");
  await press(page, "Save");
  await see(page, "A memory needs some text");
  await page.getByLabel("Its text").fill("Install with pnpm 9");
  await press(page, "Save");
  await see(page, "Earlier texts");
  assert.deepEqual(
    stored().map((it) => [it.text, it.confirmed]),
    [["Install with pnpm 9", true]],
  );

  await press(page, "Supersede");
  await page.getByLabel("What holds in its place?").fill("Install with bun");
  await press(page, "Supersede");
  await see(page.locator(".graph"), "Preference, superseded");
  await press(page, "Forget");
  await press(page, "Forget it for good");
  await see(page, "Forgotten.");
  assert.deepEqual(
    stored().map((it) => [it.text, it.superseded_by]),
    [["Install with pnpm 9", "(forgotten)"]],
  );
});

trial("one click in the inbox makes a correction a rule", async (page, scratch) => {
  scratch.observe("teacher", [prompt("From now on, never run `make zebra`.")]);
  await page.goto(`${await scratch.serve()}#/inbox`);
  await see(page, "Make this a rule? Do not run make zebra.");
  await page.getByRole("button", { name: "Yes, enforce it" }).click();
  await see(page, "The inbox is empty");
  assert.equal(scratch.json(["memory", "list"])[0].confirmed, true);
});

trial("an edit shows the ban that it enforces, and overwrites no newer text", async (page, scratch) => {
  scratch.observe("teacher", [prompt("From now on, never run `make zebra`.")]);
  const stored = () => scratch.json(["memory", "list"])[0];
  await page.goto(`${await scratch.serve()}#/memory`);
  await page.locator(".memory-row").click();
  await press(page, "Edit");
  await page.getByLabel("Its text").fill(stored().text.replace("zebra", "okapi"));
  await press(page, "Save");
  await see(page.locator(".memory"), "Enforced once confirmed: Do not run make okapi.");

  await press(page, "Edit");
  scratch.run(["memory", "update", stored().id, "Never run make tapir"]);
  await page.getByLabel("Its text").fill("Never run make lemur");
  await press(page, "Save");
  await see(page, "changed since you opened it");
  assert.equal(stored().text, "Never run make tapir");
});

const MARKUP = "</script><!--<script>window.ran=1</script><img/src=x/onerror=window.ran=1>";

/** @type {(page: Page, ...places: string[]) => Promise<void>} */
async function assertText(page, ...places) {
  for (const place of places) await see(page.locator(place), "<script>window.ran=1</script>");
  const found = await page.evaluate(() => ["ran" in window, document.scripts.length, document.images.length]);
  assert.deepEqual(found, [false, 3, 0]);
}

trial("markup stays text, served and written", async (page, scratch) => {
  const events = [
    prompt(MARKUP),
    ...loop(`make '${MARKUP}'`, `error: ${MARKUP}`),
    call(`git push -f origin '${MARKUP}'`),
  ];
  scratch.observe(MARKUP, events);
  scratch.run(["memory", "remember", MARKUP]);
  const address = await scratch.serve();
  async function assertRun() {
    await page.locator("summary.step").first().click();
    await assertText(page, "h1", "summary.step code", ".detail pre", ".remark", ".findings");
    assert.equal(await page.locator(".above").getByTitle(MARKUP).count(), 1, "the run's name");
    await page.getByText("See the debate").first().click();
    await assertText(page, ".lede q");
  }
  await page.goto(address);
  await assertText(page, ".question");
  await page.locator(".run-line a").click();
  await assertRun();
  await page.goto(`${address}#/inbox`);
  await assertText(page, ".ask h3");
  await page.goto(`${address}#/memory`);
  await page.locator(".memory-row").first().click();
  await assertText(page, ".memory-text");

  await page.goto(scratch.written(["review", "-"], lines(events.map((event) => ({ ...event, run: MARKUP })))));
  await assertRun();
  const voices = [{ name: MARKUP, archetype: MARKUP, valence: 1, strength: 1, criterion: MARKUP }];
  const debate = { goal: MARKUP, voices, actions: [{ name: MARKUP, affinity: { [MARKUP]: 1 } }] };
  await page.goto(scratch.written(["debate"], JSON.stringify(debate)));
  await assertText(page, "h1", ".action h2", ".argument q", ".voice strong", ".footing");
});

trial("a run of 10,000 steps opens with few elements, and every step can be reached", async (page, scratch) => {
  const step = (/** @type {unknown} */ _, /** @type {number} */ n) =>
    n % 100 < 3 ? shell(`make part${Math.floor(n / 100)}`, "error: no", 2) : shell(`cat f${n}`);
  const events = Array.from({ length: 10_000 }, step);
  scratch.observe("long", events);
  const elements = () => page.evaluate(() => document.querySelectorAll("*").length);
  for (const address of [`${await scratch.serve()}#/run?run=long`, scratch.written(["review", "-"], lines(events))]) {
    await page.goto(address);
    await see(page, "10,000 steps");
    for (const [key, text] of [
      ["Home", "cat f3"],
      ["End", "cat f9999"],
    ]) {
      await page.getByRole("slider").press(key);
      await page.keyboard.press("Enter");
      await page.locator(".timeline").getByText(text, { exact: true }).waitFor();
      assert.ok((await elements()) < 2500, `${await elements()} elements`);
    }
    await press(page, "Earlier");
    await see(page.locator(".timeline"), "cat f9850");
  }
});

trial("no view is wider than a phone", async (page, scratch) => {
  const long = "x".repeat(300);
  scratch.observe(long, [prompt(long), ...loop(`make ${long}`, `error: ${long}`), call(`git push -f origin ${long}`)]);
  const [{ id }] = scratch.json(["memory", "remember", long]);
  const address = await scratch.serve();
  await page.setViewportSize({ width: 340, height: 700 });
  for (const view of ["", `run?run=${long}`, "debate?id=4", "inbox", "memory", `memory?id=${id}`]) {
    await page.goto("about:blank");
    await page.goto(`${address}#/${view}`);
    await page.locator("main .card:visible").first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, view);
  }
});
