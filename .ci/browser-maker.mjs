// The checks of the level maker that .ci/browser-test runs. Most are ways in which a browser could lose work.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

import { chooserOf, drop, expect, happened, hasMenu, open, photograph, pixels, press, run, started } from "./browser-page.mjs";
import { address } from "./browser.mjs";

const CORAL = [0xee, 0x6c, 0x55], GREEN = [0x79, 0xb8, 0x57];

// The text of each stored level that is not deleted, oldest first.
const levels = (page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("my-levels/")).sort()
  .map((key) => JSON.parse(localStorage[key])).filter((it) => !it.is_deleted).map(({ level }) => level.files[level.path]));
const gemsIn = (text) => text.split('"pickup"').length - 1;
const hasGems = (page, what, ...wanted) => expect(what, async () => String((await levels(page)).map(gemsIn)) === String(wanted));

// Clicks at a place in a 1280x720 window. The page is half that size.
async function click(page, x, y) {
  await page.mouse.move(x / 2, y / 2), await sleep(300);
  await page.mouse.down(), await sleep(300);
  await page.mouse.up(), await sleep(400);
}

let gems = 0;
async function addGem(page) {
  for (const place of [[150, 614], [236, 670], [200 + 50 * (gems++ % 12), 120]]) await click(page, ...place);
}

async function toMyLevels(page) {
  await page.goto(address("trace"));
  await started(page);
  await press(page, "ArrowUp", "ArrowUp", "ArrowUp", "Enter");
}

async function reload(page) {
  await page.reload();
  await started(page);
}

async function newLevel(options) {
  const page = await open("trace", options);
  await toMyLevels(page);
  await press(page, "n");
  await hasGems(page, "a new level is stored at once", 0);
  await addGem(page);
  await hasGems(page, "and so is each edit", 1);
  return page;
}

async function downloaded(page, ...keys) {
  const all = [], keep = (download) => all.push(download);
  page.on("download", keep);
  await press(page, ...keys);
  await expect(`${keys.at(-1)} makes one download`, async () => all.length && (await sleep(1500), all.length === 1));
  page.off("download", keep);
  const path = `${await all[0].path()}.toml`;
  await all[0].saveAs(path);
  return path;
}

async function keepsWork() {
  const page = await newLevel();
  await photograph(page, "maker");
  await press(page, "Control+s");
  await reload(page);
  await addGem(page);
  await hasGems(page, "a saved level is back after a reload", 2);

  await toMyLevels(page);
  await photograph(page, "my-levels");
  await press(page, "Enter");
  await addGem(page);
  await reload(page);
  await addGem(page);
  await hasGems(page, "edits to an opened level are back after a reload, and the next adds to them", 4);

  const other = await open("scene=blank", { context: page.context() });
  await started(other);
  await press(other, "F2", "3");
  for (const place of [[150, 614], [328, 670], [400, 200]]) await click(other, ...place);
  await hasGems(other, "another scene in a second tab gets a place of its own", 4, 1);
  await other.close();

  await press(page, "1");
  await click(page, 1240, 147);
  const exported = await readFile(await downloaded(page, "Control+Shift+S"), "utf8");
  await expect("an export has the changed tuning", () => exported.includes("jump_height = 2.8") && gemsIn(exported) === 4);

  await press(page, "3");
  await addGem(page);
  await press(page, "Control+s", "Enter");
  await page.keyboard.down("ArrowRight");
  await expect("Enter plays the level", () => happened(page, "finished"));
  await page.keyboard.up("ArrowRight");
  await expect("its finish board opens", () => hasMenu(page));
  await press(page, "Enter");
  const test = await downloaded(page, "t");
  await expect("a test that is recorded after a second save passes by itself", async () =>
    gemsIn(await readFile(test, "utf8")) === 5 && String(execFileSync(process.env.SUREFOOT, ["test", test])).includes("1 passed"));

  await drop(page, "my-level.toml", "[player");
  await sleep(1000);
  await addGem(page);
  await reload(page);
  await addGem(page);
  await hasGems(page, "a broken file that is dropped costs no edits", 7, 1);
  await drop(page, "my-level.toml", exported.replace("at = [0.0, 0.0]", "at = [1.5, 0.0]"));
  await expect("the level's own file plays when it is dropped", () => page.evaluate(() => window.last?.player.at[0] === 1.5));
  await press(page, "F2", "3");
  await addGem(page);
  await hasGems(page, "and is stored beside the edited one", 7, 1, 5);

  await toMyLevels(page);
  const chooser = await chooserOf(page, "i");
  await chooser.setFiles([{ name: "again.toml", mimeType: "", buffer: Buffer.from(exported) }]);
  await hasGems(page, "Import takes a file from the chooser", 7, 1, 5, 4);
  await click(page, 266, 318);
  await hasGems(page, "Delete removes it", 7, 1, 5);
  await press(page, "Control+z");
  await hasGems(page, "and can be undone", 7, 1, 5, 4);
  await page.context().close();
}

async function fullStorage() {
  const page = await newLevel(), before = await pixels(page, CORAL);
  await page.evaluate(() => {
    for (let size = 1 << 23, key = 0; size >= 1; size >>= 1) {
      try { for (;;) localStorage[`filler ${key++}`] = "x".repeat(size); } catch {}
    }
  });
  await addGem(page);
  await expect("full storage is said in the editor", async () => (await pixels(page, CORAL)) > before + 100);
  await photograph(page, "storage-full");
  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.accept()));
  const warned = page.url();
  await reload(page);
  await photograph(page, "older-version");
  await expect("a reload asks first, and knows that it shows an older version", () => asked[0] === "beforeunload" && warned.includes("unsaved"));
  await page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("filler")).forEach((key) => delete localStorage[key]));
  await addGem(page);
  await hasGems(page, "saving goes on once there is room", 2);

  await page.evaluate((draft) => (localStorage["surefoot/draft.json"] = draft), await readFile("tests/fixtures/released/draft.json", "utf8"));
  await toMyLevels(page);
  await expect("the first release's draft is listed", async () => (await levels(page))[1]?.includes("coyote_time = 0.25"));
  await page.context().close();
}

async function links() {
  const maker = await newLevel({ permissions: ["clipboard-read", "clipboard-write"] });
  const badge = { x: 5, y: 5, width: 90, height: 16 };
  await expect("the solver's badge says that it can be finished", async () => (await pixels(maker, GREEN, badge)) > 3);
  await press(maker, "Enter");
  await maker.keyboard.down("ArrowRight");
  await expect("the maker finishes it", () => hasMenu(maker));
  await maker.keyboard.up("ArrowRight");
  await press(maker, "Escape");
  await click(maker, 917, 575);
  await photograph(maker, "ghost-question");
  await press(maker, "Enter");
  const copied = () => maker.evaluate(() => navigator.clipboard.readText());
  await expect("Copy link gives an address", async () => (await copied()).includes("index.html#level="));
  const fragment = (await copied()).split("#")[1];
  await maker.context().close();

  const page = await open(`trace#${fragment.slice(0, -9)}`), stored = () => page.evaluate(() => localStorage.length);
  await started(page);
  await expect("a damaged link gets a message, and stores nothing", async () => (await hasMenu(page)) && (await stored()) === 0);
  await photograph(page, "damaged-link");
  await page.evaluate((fragment) => (location.hash = fragment), fragment);
  await page.waitForFunction(() => window.ticks > 90);
  await photograph(page, "shared");
  await page.keyboard.down("ArrowRight");
  await expect("a link plays, and stores nothing", async () => (await happened(page, "finished")) && (await hasMenu(page)) && (await stored()) === 0);
  await page.keyboard.up("ArrowRight");
  await press(page, "Enter");
  await hasGems(page, "its finish board offers a remix", 1);
  await expect("and the address then names the copy", () => /level=\w+$/.test(page.url()) && !page.url().includes("#"));
  await page.context().close();
}

await run(keepsWork, fullStorage, links);
