// Fetches the game behind a loading bar, and gives it the clock, the URL's query and local storage.
// `canvas`, `importObject`, `wasm_memory` and `wasm_exports` belong to miniquad's gl.js.
"use strict";

(() => {
  const [cover, bar, message] = ["cover", "loading", "message"].map((id) => document.getElementById(id));

  const isPacked = "packed" in document.body.dataset;

  function showMessage(text) {
    document.body.dataset.state = "stopped";
    [cover.hidden, bar.hidden, message.textContent] = [false, true, text];
  }
  addEventListener("surefoot-message", (event) => showMessage(event.detail));
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) showMessage(`${document.title} has stopped. Reload the page to play on.`);
  });

  // gl.js raises an alert where WebKit has no depth textures, which the game does not use.
  const showAlert = alert;
  window.alert = (text) => String(text).includes("WEBGL_depth_texture") || showAlert(text);

  const read = (pointer, length) => new TextDecoder().decode(new Uint8Array(wasm_memory.buffer, pointer >>> 0, length));

  let pendingBytes = null;
  function setPendingText(text) {
    pendingBytes = text === null ? null : new TextEncoder().encode(text);
    return pendingBytes?.length ?? -1;
  }

  addEventListener("surefoot-download", ({ detail }) => {
    const [download, base64] = detail.split("\n");
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    Object.assign(document.createElement("a"), { download, href }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  addEventListener("surefoot-copy-link", async ({ detail }) => {
    const link = Object.assign(new URL(location), { search: "", hash: detail }).href;
    // A page has no clipboard on plain HTTP, and may have none inside a frame.
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      prompt("Copy this link:", link);
    }
  });

  // The address names the level that is being edited, so that a reload comes back to it.
  addEventListener("surefoot-address", ({ detail }) => {
    const { level, isUnsaved } = JSON.parse(detail), url = Object.assign(new URL(location), { hash: "" });
    for (const name of ["level", "unsaved", "scene"]) url.searchParams.delete(name);
    if (level) url.searchParams.set("level", level);
    if (isUnsaved) url.searchParams.set("unsaved", "");
    history.replaceState(null, "", url);
    onbeforeunload = isUnsaved ? (event) => event.preventDefault() : null;
  });
  // A browser does not load the page again for a link that differs only in its fragment.
  addEventListener("hashchange", () => isPacked || location.reload());

  if (!isPacked) files.accept();
  // Without this, Ctrl+S would make the browser offer to save the page.
  addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && /^s$/i.test(event.key) && event.preventDefault());

  // Storage throws when it is full or forbidden.
  function withStorage(use, otherwise) {
    try {
      return use(localStorage);
    } catch {
      return otherwise;
    }
  }

  addEventListener("surefoot-unstore", ({ detail }) => withStorage((storage) => storage.removeItem(detail)));

  Object.assign(importObject.env, soundImports, padImports, {
    surefoot_now: () => performance.now() / 1000,
    surefoot_option: (...name) => setPendingText(new URLSearchParams(location.search).get(read(...name))),
    surefoot_stored: (...key) => setPendingText(withStorage((storage) => storage.getItem(read(...key)), null)),
    surefoot_stored_keys: () => setPendingText(withStorage((storage) => Object.keys(storage).join("\n"), "")),
    surefoot_fragment: () => setPendingText(location.hash.slice(1)),
    surefoot_dropped: () => (pendingBytes = files.dropped.shift())?.length ?? -1,
    surefoot_fetched(...path) {
      pendingBytes = files.fetched(read(...path));
      return pendingBytes === null ? -2 : pendingBytes?.length ?? -1;
    },
    surefoot_failed_to_keep: files.failedToKeep,
    surefoot_take_text: (pointer) => new Uint8Array(wasm_memory.buffer).set(pendingBytes, pointer >>> 0),
    surefoot_store: (key, keyLength, ...text) =>
      withStorage((storage) => (storage.setItem(read(key, keyLength), read(...text)), true), false),
    surefoot_tell: (topic, topicLength, ...text) =>
      dispatchEvent(new CustomEvent(`surefoot-${read(topic, topicLength)}`, { detail: read(...text) })),

    // The whole page goes full screen, since the canvas alone would hide the touch buttons.
    sapp_set_fullscreen(wanted) {
      if (!wanted) return void document.exitFullscreen?.().catch(() => {});
      // A finger counts as a press only once it has lifted.
      const fill = () => document.documentElement.requestFullscreen?.().catch(() => {});
      if (navigator.userActivation?.isActive ?? true) fill();
      else addEventListener("touchend", fill, { once: true, signal: AbortSignal.timeout(900) });
    },
    surefoot_is_full_screen: () => Boolean(document.fullscreenElement),
  });

  async function download() {
    const response = await fetch("surefoot.wasm");
    if (!response.ok) throw new Error(`the server answered ${response.status} for surefoot.wasm`);
    const reader = response.body.getReader(), chunks = [];
    for (let part; !(part = await reader.read()).done;) {
      chunks.push(part.value);
      bar.value += part.value.length;
    }
    return new Blob(chunks).arrayBuffer();
  }

  // A packed game's files are listed beside the page. The list has the page's own files too.
  async function downloadGame() {
    const get = async (path) => {
      const response = await fetch(path.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${path}`);
      return response;
    };
    const paths = (await (await get("surefoot-files.json")).json()).filter((path) => path.startsWith("surefoot-game/"));
    const load = async (path) => [new TextEncoder().encode(path), new Uint8Array(await (await get(path)).arrayBuffer())];
    files.dropped.push(...(await Promise.all(paths.map(load))).flat());
  }

  const nextFrame = () => new Promise(requestAnimationFrame);

  async function start() {
    const [bytes] = await Promise.all([download(), isPacked ? downloadGame() : files.listKept()]);
    const { instance } = await WebAssembly.instantiate(bytes, importObject);
    [wasm_exports, wasm_memory] = [instance.exports, instance.exports.memory];
    await nextFrame();
    wasm_exports.main();
    await nextFrame();
    if (document.body.dataset.state !== "stopped") {
      [document.body.dataset.state, cover.hidden] = ["playing", true];
      canvas.focus();
    }
  }

  // Inside another page's frame, keys come only after a click.
  addEventListener("pointerdown", () => canvas.focus());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  start().catch((error) => showMessage(`${document.title} could not start: ${error.message}.\nIt needs WebGL, and a web server.`));
})();
