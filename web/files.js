// Takes the files that are dropped or chosen, and keeps songs in IndexedDB.
"use strict";

const files = (() => {
  // At most one byte more than the game's largest limit is read, which is enough for it to refuse the file by its size.
  const MAX_FILE_BYTES = (512 << 20) + 1;
  const LEVEL = /\.(toml|tmx|tmj|ldtk|world|zip)$|^[^/]*\.json$/i;

  // Each file's name and then its bytes, for the game to take. A song's bytes are left out until the game asks for them.
  const dropped = [];
  const songs = new Map(), reads = new Map();
  let hasFailed = false, database = null, lastChange = Promise.resolve();

  const bytesOf = async (blob) => new Uint8Array(await blob.slice(0, MAX_FILE_BYTES).arrayBuffer());
  const announce = (path, bytes = new Uint8Array()) => dropped.push(new TextEncoder().encode(path), bytes);

  // Resolves with the result of a request, once its transaction is complete.
  async function inStore(mode, request) {
    database ??= new Promise((resolve, reject) => {
      const opening = indexedDB.open("surefoot");
      opening.onupgradeneeded = () => opening.result.createObjectStore("songs");
      [opening.onsuccess, opening.onerror] = [() => resolve(opening.result), reject];
    });
    const transaction = (await database).transaction("songs", mode), made = request(transaction.objectStore("songs"));
    return new Promise((resolve, reject) => ([transaction.oncomplete, transaction.onabort] = [() => resolve(made.result), reject]));
  }

  // Changes to the store are made in the order in which they were asked for.
  const inTurn = (change) => (lastChange = lastChange.then(change));

  // WebKit's private windows can store bytes, but not a file.
  async function keep(path) {
    const bytes = await songs.get(path).arrayBuffer();
    await inStore("readwrite", (store) => store.put(bytes, path));
  }

  // The files in an entry of a drop, each with its path. A folder is read in batches, until one is empty.
  async function filesIn(entry) {
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
    const reader = entry.createReader(), found = [];
    for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
      for (const inner of batch) if (!inner.name.startsWith(".")) found.push(...await filesIn(inner));
    }
    return found;
  }

  async function receive(all) {
    if (all.some(([path]) => LEVEL.test(path))) {
      for (const file of await Promise.all(all.map(async ([path, blob]) => [path, await bytesOf(blob)]))) announce(...file);
      return;
    }
    // Each drop has a folder of its own, so that two songs of one name do not replace each other.
    const folder = `songs/${Date.now()}`;
    for (const [path, blob] of all) {
      songs.set(`${folder}/${path}`, blob);
      announce(`${folder}/${path}`);
    }
  }

  async function onDrop(event) {
    // The items can be read only during the event.
    const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry(), file = item.getAsFile();
      return entry?.isDirectory ? filesIn(entry).catch(() => []).then((all) => (all.length ? all : [[entry.name, file]])) : [[file.name, file]];
    });
    await receive((await Promise.all(found)).flat());
  }

  function choose() {
    // It lists no types, because a phone would then hide charts, whose types it does not know.
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
    input.onchange = input.oncancel = () => (input.remove(), receive([...input.files].map((file) => [file.name, file])));
    const open = () => document.body.appendChild(input).click();
    // A finger counts as a press only once it has lifted.
    if (navigator.userActivation?.isActive ?? true) open();
    else addEventListener("touchend", open, { once: true, signal: AbortSignal.timeout(900) });
  }

  addEventListener("dragover", (event) => event.preventDefault());
  // The browser would open the file in place of the game, and gl.js would read it.
  addEventListener("drop", (event) => (event.preventDefault(), event.stopPropagation()), true);

  return {
    dropped,

    accept() {
      addEventListener("drop", onDrop, true);
      addEventListener("surefoot-choose", choose);
      addEventListener("surefoot-keep", ({ detail: path }) => songs.has(path) && inTurn(() => keep(path).catch(() => (hasFailed = true))));
      addEventListener("surefoot-forget", ({ detail: path }) => inTurn(() => inStore("readwrite", (store) => store.delete(path)).catch(() => {})));
    },

    listKept: () => inStore("readonly", (store) => store.getAllKeys()).then((paths) => paths.forEach((path) => announce(path)), () => {}),

    // Returns undefined until the file has been read, and then its bytes, or null if it cannot be read.
    fetched(path) {
      const bytes = reads.get(path);
      if (bytes !== undefined) reads.delete(path);
      else if (!reads.has(path)) {
        reads.set(path, undefined);
        const blob = songs.get(path) ?? inStore("readonly", (store) => store.get(path)).then((kept) => kept && new Blob([kept]));
        Promise.resolve(blob).then(bytesOf).catch(() => null).then((bytes) => reads.set(path, bytes));
      }
      return bytes;
    },

    failedToKeep: () => hasFailed && !(hasFailed = false),
  };
})();
