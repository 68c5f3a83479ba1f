// The part of Playwright's API that the shared checks use, on WebDriver. Playwright drives only its own builds of Firefox
// and WebKit, and WebDriver drives the ones that players have.

import { mkdtemp, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { hooks } from "./browser-server.mjs";

const { ENGINE, FIREFOX, DRIVER, WEBDRIVER_HOME } = process.env;
const require = createRequire(join(WEBDRIVER_HOME, "package.json"));
const { By, Capabilities, Key, WebDriver } = require("selenium-webdriver");
const firefox = require("selenium-webdriver/firefox"), { Executor, HttpClient } = require("selenium-webdriver/http");
const { DriverService } = require("selenium-webdriver/remote"), { findFreePort } = require("selenium-webdriver/net/portprober");

const TIMEOUT = 300_000;

const ENGINES = {
  firefox: () => firefox.Driver.createSession(new firefox.Options().setBinary(FIREFOX), new firefox.ServiceBuilder(DRIVER).build()),

  async webkit() {
    const port = await findFreePort(), service = new DriverService(DRIVER, { port, args: [`--port=${port}`], loopback: true });
    return WebDriver.createSession(new Executor(new HttpClient(await service.start())), new Capabilities(), () => service.kill());
  },
};

// Runs in the page. WebDriver reports no errors, and cannot answer a file chooser, but can fill the chooser's input.
function reportErrors() {
  const post = (text) => navigator.sendBeacon("/", String(text));
  Object.assign(console, { error: post, warn: post });
  window.alert = post;
  addEventListener("error", (event) => post(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => post(event.reason));
  addEventListener("click", (event) => event.target.type === "file" && event.preventDefault());
}

// Turns a name such as `ArrowUp` into WebDriver's code for that key.
const keyCode = (name) => {
  // WebDriver's `ENTER` is the keypad's.
  const constant = name === "Enter" ? "RETURN" : name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toUpperCase();
  return name.length === 1 ? name : Key[constant];
};

// A browser with a new profile and one page, so it serves as Playwright's context too.
class Page {
  static open = new Set();

  constructor(driver) {
    this.driver = driver;
    this.keyboard = { press: (name) => driver.actions().keyDown(keyCode(name)).keyUp(keyCode(name)).perform() };
    hooks.script = `(${reportErrors})();`;
    Page.open.add(this);
  }

  context = () => this;
  newPage = () => this;
  close = () => (Page.open.delete(this), this.driver.quit());
  goto = (address) => this.driver.get(address);
  reload = () => this.driver.navigate().refresh();
  title = () => this.driver.getTitle();
  setDefaultTimeout() {}
  addInitScript = (script) => (hooks.script += `(${script})();`);
  on = (event, listener) => event === "pageerror" && (hooks.onPost = listener);

  evaluate = (script, argument = null) => this.driver.executeScript(`return (${script})(arguments[0])`, argument);
  $ = async (selector) => (await this.driver.findElements(By.css(selector)))[0];
  $eval = async (selector, script) => this.evaluate(script, await this.$(selector));
  textContent = (selector) => this.$eval(selector, (element) => element.textContent);
  waitForSelector = (selector) => this.driver.wait(() => this.$(selector), TIMEOUT, `no ${selector} appeared`);

  async setViewportSize({ width, height }) {
    const window = this.driver.manage().window(), outer = await window.getRect();
    const inner = await this.evaluate(() => ({ width: innerWidth, height: innerHeight }));
    await window.setRect({ x: 0, y: 0, width: width + outer.width - inner.width, height: height + outer.height - inner.height });
  }

  async screenshot({ path }) {
    const png = Buffer.from(await this.driver.takeScreenshot(), "base64");
    if (path) await writeFile(path, png);
    return png;
  }

  // The only event that it waits for is `filechooser`.
  async waitForEvent() {
    const input = await this.waitForSelector("input[type=file]"), folder = await mkdtemp(join(tmpdir(), "chosen-"));
    const write = async ({ name, buffer }) => (await writeFile(join(folder, name), buffer), join(folder, name));
    return { setFiles: async (files) => input.sendKeys((await Promise.all(files.map(write))).join("\n")) };
  }
}

export const browser = {
  async newContext({ viewport } = {}) {
    const page = new Page(await ENGINES[ENGINE]());
    await page.driver.manage().setTimeouts({ script: TIMEOUT });
    if (viewport) await page.setViewportSize(viewport);
    return page;
  },
  newPage: () => browser.newContext(),
  close: () => Promise.all([...Page.open].map((page) => page.close())),
};
