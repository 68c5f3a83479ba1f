// Opens a browser on the built site. It is headless Chromium, unless ENGINE is `firefox` or `webkit`.

import { createRequire } from "node:module";
import { join } from "node:path";

import { server } from "./browser-server.mjs";

export { address } from "./browser-server.mjs";

const { ENGINE, CHROMIUM, PLAYWRIGHT_HOME } = process.env;

const launchChromium = () => createRequire(join(PLAYWRIGHT_HOME, "package.json"))("playwright-core").chromium.launch({
  executablePath: CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});

export const browser = ENGINE ? (await import("./browser-webdriver.mjs")).browser : await launchChromium();

export async function close() {
  await browser.close();
  server.close();
  server.closeAllConnections();
}
