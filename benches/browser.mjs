// Prints the tick times of each level that is named. `benches/browser` runs it.

import { address, browser, close } from "../.ci/browser.mjs";

const ROUNDS = 3, TARGET = 8;

try {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    window.ends = [];
    addEventListener("surefoot-tick", () => ends.push(performance.now()));
  });
  for (const level of process.argv.slice(2)) {
    let times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await page.goto(address(`scene=levels/${level}&hash`), { waitUntil: "commit" });
      await page.waitForSelector("body[data-state=stopped]", { timeout: 300_000 });
      const ends = await page.evaluate(() => window.ends);
      times = ends.slice(1).map((end, tick) => Math.min(end - ends[tick], times[tick] ?? Infinity));
    }
    times.sort((a, b) => a - b);
    const [median, slow, worst] = [0.5, 0.99, 1].map((part) => times[Math.floor(part * (times.length - 1))].toFixed(1));
    console.log(`| ${level} | median ${median} ms, worst ${worst} ms | ${slow} | at most ${TARGET} | ${slow <= TARGET ? "met" : "MISSED"} |`);
  }
} finally {
  await close();
}
