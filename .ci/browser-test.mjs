// The checks of playing that .ci/browser-test runs.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

import { chooserOf, drop, expect, happened, hasMenu, isStopped, open, photograph, pixels, press, run, started } from "./browser-page.mjs";
import { address } from "./browser.mjs";

const SENSOR_YELLOW = [0xff, 0xee, 0x22];

// Headless Chromium never hides a page, so this fakes the visibility change.
const setHidden = (page, hidden) => page.evaluate((hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}, hidden);

async function withKeys() {
  const page = await open("trace&seed=6");
  await started(page);
  await expect("the loading bar fills", () => page.$eval("#loading", (bar) => bar.value > 1e6 && bar.position === 1));
  await expect("the title menu shows, in silence", async () => (await hasMenu(page)) && page.evaluate(() => !window.audio));
  await photograph(page, "title");
  await page.keyboard.press("Enter");
  await expect("the first press starts the music", () => page.evaluate(() => window.audio?.state === "running" && songs.length));
  await expect("Hoard runs", () => page.evaluate(() => ticks > 30));
  await page.keyboard.press("Space");
  await expect("Space jumps", () => happened(page, "jump"));
  assert((await pixels(page, SENSOR_YELLOW)) < 10);
  await page.keyboard.press("F1");
  await expect("F1 shows the sensors", async () => (await pixels(page, SENSOR_YELLOW)) > 40);
  await photograph(page, "overlay");
  await setHidden(page, true);
  await expect("a hidden tab falls silent", () => page.evaluate(() => audio.state === "suspended"));
  await setHidden(page, false);
  await expect("and comes back paused", async () => (await hasMenu(page)) && isStopped(page));
  await page.keyboard.press("Enter");
  await expect("it resumes", async () => !(await isStopped(page)));
  await page.keyboard.press("F2");
  await expect("F2 opens the tuning panel", async () => (await isStopped(page)) && !(await hasMenu(page)));
  await photograph(page, "tuning");

  const board = () => page.evaluate(() => JSON.parse(localStorage["surefoot/scores.json"] ?? "{}").boards?.ledge);
  for (const count of [1, 2]) {
    await page.goto(address("trace"));
    await started(page);
    await drop(page, "ledge.toml", `player = { at = [0, ${count}] }\nhoard = {}\nbody = [{ at = [0, ${count / 2}], size = [4, ${count}] }]`);
    await expect("a climb is under way", () => page.evaluate(() => ticks > 60));
    await page.reload();
    await expect("and a reload keeps its new best", async () => (await board())?.length === count);
  }
  await page.goto(address(""));
  await started(page);
  const isFull = () => page.evaluate(() => [Boolean(document.fullscreenElement), JSON.parse(localStorage["surefoot/settings.json"] ?? "{}").full_screen].join());
  for (const key of ["ArrowUp", "Enter", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key), await sleep(500);
  await expect("the setting fills the screen", async () => (await isFull()) === "true,true");
  await page.evaluate(() => document.exitFullscreen());
  await expect("and follows the browser out again", async () => (await isFull()) === "false,false");
  await page.goto(address("scene=nowhere"));
  await expect("a wrong address gets a message", async () => (await page.textContent("#message")).includes('"nowhere"'));
  await page.context().close();
}

async function withFingers() {
  const page = await open("trace", { hasTouch: true, isMobile: true, viewport: { width: 780, height: 360 } });
  await started(page);
  await photograph(page, "phone-title");
  await sleep(500);
  await page.touchscreen.tap(550, 48);
  await expect("a tap starts Hoard, and shows the buttons", () => page.isVisible("[data-button=jump]"));
  const fingers = await page.context().newCDPSession(page);
  const touchPoints = await Promise.all(["right", "jump"].map(async (name, id) => {
    const box = await page.locator(`[data-button=${name}]`).boundingBox();
    return { id, x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }));
  await fingers.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await expect("two fingers run and jump", async () => (await happened(page, "jump")) && page.evaluate(() => last.player.at[0] > 2));
  await photograph(page, "touch");
  await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect("lifting them lets go", () => page.evaluate(() => !document.querySelector(".down") && last.player.velocity[0] === 0));
  for (const [width, height] of [[500, 280], [667, 300], [844, 390], [320, 500], [390, 664]]) {
    await page.setViewportSize({ width, height });
    await expect(`at ${width}x${height} each button is 44 px, and clear of the others and the game`, () => page.$$eval("[data-button]", (all) => {
      const hidden = all.filter((button) => button.hidden);
      hidden.forEach((button) => (button.hidden = false));
      const boxes = [...all, document.querySelector("canvas")].map((button) => button.getBoundingClientRect());
      hidden.forEach((button) => (button.hidden = true));
      const isClear = (a, b) => Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) >= 7.9;
      return boxes.every((a) => Math.min(a.width, a.height) >= 44 && a.left >= 0 && boxes.every((b) => a === b || isClear(a, b)));
    }));
  }
  const retry = await page.locator("[data-button=restart]").boundingBox(), before = await page.evaluate(() => last.tick);
  await fingers.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 40, y: 620 }] });
  await fingers.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: retry.x + 20, y: retry.y + 20 }] });
  await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await sleep(500);
  await expect("a thumb that slides onto Retry ends nothing", () => page.evaluate((before) => last.tick > before && last.tick === ticks, before));
  await photograph(page, "upright");
  await page.tap("[data-button=pause]");
  await expect("the buttons make way for the pause menu", async () => (await isStopped(page)) && page.isHidden("[data-button=jump]"));
  await photograph(page, "upright-pause");
  await page.tap("[data-button=pause]");
  await expect("a second tap on Pause resumes the same run", async () => !(await isStopped(page)) && page.evaluate(() => last.tick === ticks));
  await page.goto(address("trace&scene=beat/lantern-walk"));
  await started(page);
  await photograph(page, "first-press");
  await expect("a tap anywhere starts a song, and jumps in it", async () => (await page.touchscreen.tap(200, 300), happened(page, "jump")));
  await expect("and there are no arrows to touch by mistake", () => page.isHidden("[data-button=down]"));
  await drop(page, "charged.toml", "player = {}\nhoard = { super_jumps = 1 }");
  await page.tap("[data-button=super]");
  await expect("one button super jumps", () => happened(page, "super_jump"));
  await page.context().close();
}

async function withFiles() {
  const page = await open("trace", { hasTouch: true, viewport: { width: 960, height: 540 } });
  await started(page);
  const scene = "# Mine.\nplayer = { at = [7, 0], dash_distance = 3 }\nbody = [{ at = [0, -0.5], size = [40, 1] }]\n";
  await drop(page, "mine.toml", scene);
  await expect("a dropped scene plays", () => page.evaluate(() => window.last?.player.at[0] === 7));
  await page.touchscreen.tap(400, 100);
  await expect("it has a touch button for its move, and no other", async () => (await page.isVisible("[data-button=back]")) && page.isHidden("[data-button=grab]"));
  await photograph(page, "moves");
  await page.tap("[data-button=back]");
  await expect("which dashes", () => happened(page, "dash"));
  await page.context().close();
}

async function packed() {
  const page = await open("trace", { game: "packed", viewport: { width: 1000, height: 640 } });
  await started(page);
  await expect("a packed game has its own title, as text", async () => (await page.title()) === "Cave <b> & cat" && !(await page.$("b")));
  await expect("and its own menu", () => hasMenu(page));
  await photograph(page, "packed-title");
  await page.keyboard.press("Enter");
  await expect("its first level plays, with its art and music", async () =>
    (await pixels(page, [0x7f, 0xbf, 0xa0])) > 20_000 && page.evaluate(() => window.last?.player.at[0] === -4 && songs.length));
  await page.keyboard.press("Escape");
  await expect("it pauses", () => hasMenu(page));
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key), await sleep(700);
  await expect("its list leads to the Tiled map", () => page.evaluate(() => last.player.at[0] === 5));
  await photograph(page, "packed-map");
  await page.context().close();
}

async function onTheBeat() {
  const page = await open("trace&scene=beat/lantern-walk&autoplay");
  await started(page);
  // Firefox does not let this key start sound.
  await page.keyboard.press("Shift");
  await sleep(4000);
  await expect("a song does not start in silence", () => page.evaluate(() => Boolean(window.audio) || ticks === 0));
  await photograph(page, "waiting");
  await page.keyboard.press("q");
  await expect("a song plays", () => page.evaluate(() => window.last?.time > 5));
  await photograph(page, "beat");
  // The game catches up with the clock on each frame, so the last tick of a frame is the one to judge.
  const lags = await page.evaluate(() => {
    const lags = heard.map(([game, audio]) => audio - songs.find((song) => !song.loops).zero - game).slice(-240);
    return lags.filter((lag, index) => lag < lags[index + 1]).sort((a, b) => a - b);
  });
  const median = lags[lags.length >> 1];
  console.log(`    the game is ${(1000 * median).toFixed(0)} ms behind the audio clock`);
  // A game that followed the wall clock would be half a second ahead by now.
  assert(Math.abs(median) < 0.1);
  await expect("it keeps to the audio clock", () => happened(page, "jump"));
  await page.context().close();
}

// Twenty seconds of beeps, as an 8 kHz WAV file.
const beeps = (bpm) => [
  ...Buffer.from("RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xff\xff\xff\xff", "latin1"),
  ...Array.from({ length: 160_000 }, (_, index) => 128 + ((index / 8000) % (60 / bpm) < 0.05 ? 90 * Math.sin(index / 3) : 0)),
];

const CHART = "#MUSIC:Tune.wav;#BPMS:0=100;#NOTES:dance-single::Easy:1::0000,1000,1000;#NOTES:dance-single::Hard:9::0000,1000\n1000,1000;";

// The names of the listed songs, and then those of the files in IndexedDB.
const library = (page) => page.evaluate(async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const kept = await done((await done(indexedDB.open("surefoot"))).transaction("songs").objectStore("songs").getAllKeys());
  const listed = JSON.parse(localStorage["surefoot/settings.json"] ?? "{}").dropped ?? [];
  return [listed, kept].map((paths) => paths.map((path) => path.split("/").pop()).sort().join()).join(" | ");
});

async function ownSongs() {
  const page = await open("trace", { viewport: { width: 960, height: 540 } });
  const has = (what, wanted) => expect(what, async () => (await library(page)) === wanted);
  const reload = async () => (await page.reload(), await started(page), press(page, "ArrowDown", "ArrowDown", "ArrowDown", "Enter"));
  await started(page);
  await page.keyboard.press("q");
  await drop(page, "beeps.wav", beeps(126));
  await expect("a dropped song becomes a level, with marks", () => happened(page, "died"));
  await photograph(page, "own-song");
  await drop(page, "hush.wav", beeps(126).map((byte, index) => (index < 44 ? byte : 128)));
  await expect("a silent one is refused", () => isStopped(page));
  await has("and is not listed", "beeps.wav | beeps.wav");
  await photograph(page, "refused");
  await drop(page, "steps.sm", CHART);
  await has("a chart with no audio is listed", "beeps.wav,steps.sm | beeps.wav,steps.sm");

  await reload();
  await press(page, ...Array(6).fill("ArrowDown"));
  await photograph(page, "songs");
  const chooser = await chooserOf(page, "Enter");
  const file = (name, bytes) => ({ name, mimeType: "", buffer: Buffer.from(bytes) });
  await chooser.setFiles([file("tune.wav", beeps(100)), file("cover.pdf", "%PDF")]);
  await has("it takes its audio from the file chooser, after a reload", "beeps.wav,steps.sm | beeps.wav,steps.sm,tune.wav");
  await sleep(1000);
  await photograph(page, "which-chart");
  await press(page, "ArrowDown", "Enter");
  await expect("and plays the chart that is picked", () => happened(page, "died"));

  await reload();
  await press(page, ...Array(5).fill("ArrowDown"), "Enter");
  await expect("a kept song plays after a reload", () => happened(page, "died"));
  await reload();
  await press(page, ...Array(7).fill("ArrowDown"), "Enter");
  await photograph(page, "remove");
  await press(page, "Enter");
  await has("removing a chart deletes its audio too", "beeps.wav | beeps.wav");

  // WebDriver cannot drag a folder in.
  if (process.env.ENGINE) return page.context().close();
  const folder = await mkdtemp(`${tmpdir()}/pack-`), input = await page.context().newCDPSession(page);
  await mkdir(`${folder}/one`);
  const contents = { "one/one.sm": CHART + "#TITLE:1;", "one/Tune.wav": beeps(100), "one/banner.png": "", "beeps.wav": beeps(140) };
  for (const [name, bytes] of Object.entries(contents)) await writeFile(`${folder}/${name}`, Buffer.from(bytes));
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await input.send("Input.dispatchDragEvent", { type, x: 99, y: 99, data });
  await has("a folder adds all of its songs", "beeps.wav,beeps.wav,one.sm | Tune.wav,beeps.wav,beeps.wav,one.sm");
  await photograph(page, "folder");
  await page.context().close();
  await rm(folder, { recursive: true });
}

await run(withKeys, withFingers, withFiles, packed, onTheBeat, ownSongs);
