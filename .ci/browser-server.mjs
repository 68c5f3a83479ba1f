// Serves the built site and a packed game on localhost.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";

const { SITE, PACKED } = process.env;

// For a driver that cannot do these itself: a script to run before each page's own, and a listener for what it posts.
export const hooks = { script: "", onPost() {} };

// Imitates a badly configured host: the site is in a subfolder, and the .wasm file lacks its MIME type.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
export const server = createServer(async (request, response) => {
  if (request.method === "POST") return hooks.onPost(await text(request)), response.end();
  const [, , game, ...path] = new URL(request.url, "http://localhost").pathname.split("/");
  const name = decodeURIComponent(path.join("/"));
  const bytes = await readFile(join(game === "packed" ? PACKED : SITE, name)).catch(() => null);
  response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  const isHooked = bytes && hooks.script && name === "index.html";
  response.end(isHooked ? String(bytes).replace("</head>", () => `<script>${hooks.script}</script></head>`) : bytes);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));

export const address = (query, game = "surefoot") => `http://127.0.0.1:${server.address().port}/games/${game}/index.html?${query}`;
