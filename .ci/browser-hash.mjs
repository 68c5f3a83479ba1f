// Prints the final hash of a built-in scene as the browser build runs it. The argument is the page's query.

import { address, browser, close } from "./browser.mjs";

try {
  const page = await browser.newPage();
  await page.goto(address(`${process.argv[2]}&hash`), { waitUntil: "commit" });
  await page.waitForSelector("body[data-state=stopped]", { timeout: 300_000 });
  console.log(await page.textContent("#message"));
} finally {
  await close();
}
