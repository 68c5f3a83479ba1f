// What the browser tests do to a page. Set PICTURES to a folder to save screenshots there.

import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

import { address, browser, close } from "./browser.mjs";

const MENU_MUSTARD = [0xf0, 0xb5, 0x3e];
const complaints = [];
const PATIENCE = 1000 * (process.env.PATIENCE ?? 180);
const pages = [];
let passed = 0;

// Runs in the page before the game starts, and records the game's ticks, events and audio timing.
function spy() {
  Object.assign(window, { ticks: 0, events: [], songs: [], heard: [] });
  const Real = AudioContext, isFirefox = navigator.userAgent.includes("Firefox");
  // The deadlock is too rare to test for, so any call that risks it is an error.
  const risk = (name) => isFirefox && console.error(`${name} can deadlock Firefox on Linux`);
  window.AudioContext = class extends Real {
    constructor(options) {
      super(options);
      window.audio = this;
    }

    // Imitates an audio clock that runs 10% slow, so that the game cannot stay in sync with it by luck.
    getOutputTimestamp() {
      risk("getOutputTimestamp");
      const stamp = super.getOutputTimestamp();
      return { contextTime: 0.9 * stamp.contextTime, performanceTime: stamp.performanceTime };
    }

    get outputLatency() {
      risk("outputLatency");
      return super.outputLatency;
    }

    get currentTime() {
      return 0.9 * super.currentTime;
    }
  };
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    if (this.buffer.duration > 3) songs.push({ zero: when - offset, loops: this.loop });
    start.call(this, when, offset);
  };
  addEventListener("surefoot-trace", ({ detail }) => {
    for (const line of detail.split("\n").filter(Boolean)) {
      window.last = JSON.parse(line);
      ticks++;
      events.push(...last.events.filter((event) => event.who === "player").map((event) => event.type));
    }
    if (!window.audio) return;
    // Only Chromium's timestamps can be trusted.
    const stamp = !navigator.userAgent.includes("Chrome") ? { contextTime: audio.currentTime, performanceTime: performance.now() } : audio.getOutputTimestamp();
    heard.push([last.time, stamp.contextTime + (performance.now() - stamp.performanceTime) / 1000]);
  });
}

export async function open(query, { game, context, ...options } = {}) {
  const page = await (context ?? await browser.newContext({ viewport: { width: 640, height: 360 }, ...options })).newPage();
  page.setDefaultTimeout(PATIENCE);
  pages.unshift(page);
  // Ignore the software renderer's performance warnings, which do not come from the game.
  const isComplaint = (message) => ["error", "warning"].includes(message.type()) && !message.text().includes("GL Driver");
  page.on("console", (message) => isComplaint(message) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  await page.addInitScript(spy);
  await page.goto(address(query, game));
  return page;
}

export async function started(page) {
  const body = await page.waitForSelector("body:is([data-state=playing], [data-state=stopped])");
  assert.equal(await body.getAttribute("data-state"), "playing", await page.textContent("#message"));
}

export async function expect(what, check) {
  const deadline = Date.now() + PATIENCE;
  while (!(await check())) {
    assert.deepEqual(complaints, []);
    assert(Date.now() < deadline, what);
    await sleep(100);
  }
  passed++;
  console.log(`ok  ${what}`);
}

export async function photograph(page, name) {
  if (process.env.PICTURES) await page.screenshot({ path: `${process.env.PICTURES}/${name}.png` });
}

export async function pixels(page, colour, clip) {
  const png = (await page.screenshot({ clip })).toString("base64");
  return page.evaluate(async ([png, colour]) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const sheet = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    sheet.drawImage(picture, 0, 0);
    const { data } = sheet.getImageData(0, 0, picture.width, picture.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += colour.every((part, index) => Math.abs(data[at + index] - part) < 10);
    return count;
  }, [png, colour]);
}

export const hasMenu = async (page) => (await pixels(page, MENU_MUSTARD)) > 2000;
export const happened = (page, type) => page.evaluate((type) => events.includes(type), type);

export async function isStopped(page) {
  const before = await page.evaluate(() => ticks);
  await sleep(1000);
  return before === (await page.evaluate(() => ticks));
}

// Drops a file on the canvas. `text` is a string or an array of bytes.
export const drop = (page, name, text) => page.evaluate(([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([typeof text === "string" ? text : new Uint8Array(text)], name));
  document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}, [name, text]);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key), await sleep(400);
}

// Presses a key that opens the file chooser, and returns the chooser. Playwright takes a moment to start watching for one.
export async function chooserOf(page, key) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), sleep(1000).then(() => page.keyboard.press(key))]);
  return chooser;
}

// Runs each test, or only those that are named on the command line.
export async function run(...tests) {
  try {
    for (const test of tests) if (process.argv.length < 3 || process.argv.includes(test.name)) await test();
    assert.deepEqual(complaints, []);
    console.log(`${passed} passed, 0 failed`);
  } catch (error) {
    await mkdir("surefoot-failures", { recursive: true });
    // A closed page cannot be photographed.
    await Promise.allSettled(pages.map((page, index) => page.screenshot({ path: `surefoot-failures/browser-${index}.png` })));
    throw error;
  } finally {
    await close();
  }
}
