// Prints the final hash of built-in scenes as the browser build runs them. Each argument is a page's query.

import { address, browser, close } from "./browser.mjs";

try {
  const page = await browser.newPage();
  for (const query of process.argv.slice(2)) {
    await page.goto(address(`${query}&hash`), { waitUntil: "commit" });
    await page.waitForSelector("body[data-state=stopped]", { timeout: 300_000 });
    console.log(await page.textContent("#message"));
  }
} finally {
  await close();
}
