// Makes docs/images/debate.png from the example transcript: `node crates/web/browser/picture.js`.
// It needs a build of sakshi, and Debian's chromium, pngquant, fonts-inter and fonts-sil-charis.

import { execFileSync } from "node:child_process";
import { launch, repository, Scratch } from "./scratch.js";

const [browser, scratch] = [await launch(), new Scratch()];
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: 900 }, deviceScaleFactor: 1.5 });
  await page.goto(scratch.written(["review", repository("examples/claude-code.jsonl")]));
  await page.getByText("See the debate").first().click();
  const { y = 0, height = 0 } = (await page.locator(".chamber").boundingBox()) ?? {};
  await page.mouse.move(0, 0);
  const output = repository("docs/images/debate.png");
  execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", output, "128", "-"], {
    input: await page.screenshot({ fullPage: true, clip: { x: 0, y: 0, width: 1180, height: y + height + 24 } }),
  });
} finally {
  await browser.close();
  await scratch.remove();
}
