// A test with a scratch home and a page. It fails if the page throws or breaks its own policy.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, Scratch } from "./scratch.js";

const browser = await launch();
after(() => browser.close());

/** @type {(name: string, body: (page: import("./scratch.js").Page, scratch: Scratch) => Promise<void>) => void} */
export function trial(name, body) {
  test(name, async () => {
    const [page, scratch] = [await browser.newPage(), new Scratch()];
    // Only a failing test waits this long.
    page.setDefaultTimeout(90_000);
    // On a clock that stands, the page never refreshes for staleness, which would hide missed news.
    await page.addInitScript(() => {
      const now = Date.now();
      Date.now = () => now;
    });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on("request", (it) => /token=/.test(it.headers().referer ?? "") && faults.push("the token is in a Referer"));
    try {
      await body(page, scratch);
    } finally {
      await page.close();
      await scratch.remove();
      assert.deepEqual(faults, []);
    }
  });
}

/** @type {(page: import("playwright-core").Page | import("playwright-core").Locator, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: import("playwright-core").Page | import("playwright-core").Locator, text: string | RegExp) => Promise<void>} */
export const see = (page, text) => page.getByText(text).first().waitFor();
