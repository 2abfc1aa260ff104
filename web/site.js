// The second half of scripts/build-site: `node web/site.js SOLVER.wasm FOLDER [--debug]`.
//
// The site and the single file run the same modules as `grundy serve`. Only the import map differs:
// it names the other transport, and in the single file it holds each file as a `data:` URL.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** The most that either may take to download, compressed. */
const MOST_BYTES = 4_000_000;
const PAGE = fileURLToPath(new URL("page", import.meta.url));
const STYLES = ["base.css", "play.css", "workshop.css"];
const TRANSPORT = "transports/browser.js";
/** It is compressed here, so that its size does not depend on the host. */
const SOLVER = "solver.bin";
const TYPES = {
  ".js": "text/javascript",
  ".css": "text/css;charset=utf-8",
  ".svg": "image/svg+xml",
  ".py": "text/plain",
  ".bin": "application/octet-stream",
};

const [wasm, folder, option] = process.argv.slice(2);
const isDebug = option === "--debug";
const paths = readdirSync(PAGE, { recursive: true })
  .map((path) => path.replaceAll(sep, "/"))
  .filter((path) => extname(path) in TYPES);
const files = new Map(paths.map((path) => [path, readFileSync(join(PAGE, path))]));
files.set(SOLVER, await compressed(readFileSync(wasm)));

/** @param {Buffer} bytes Zopfli takes half a minute, and writes a gzip file that is 5% smaller. */
async function compressed(bytes) {
  if (isDebug) return gzipSync(bytes, { level: 1 });
  const { default: zopfli } = await import("@gfx/zopfli");
  return Buffer.from(await zopfli.gzipAsync(bytes, { numiterations: 1 }));
}

/**
 * @param {(path: string) => string} url Where the page finds a file.
 * @param {string} source The same, as its content security policy says it.
 */
function page(url, source) {
  const modules = paths.filter((path) => !STYLES.includes(path));
  const imports = Object.fromEntries(modules.map((path) => [`page/${path}`, url(path)]));
  const map = JSON.stringify({
    imports: { ...imports, transport: url(TRANSPORT), solver: url(SOLVER) },
  });
  // A nonce, unlike a hash, also admits what a script imports.
  const nonce = createHash("sha256").update(map).digest("base64");
  const policy =
    `default-src 'none'; script-src 'nonce-${nonce}' 'wasm-unsafe-eval'; worker-src blob:; ` +
    `style-src ${source}; img-src ${source} data:; connect-src ${source}; base-uri 'none'; ` +
    "form-action 'none'; require-trusted-types-for 'script'";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>grundy</title>
<link rel="icon" href="${url("icon.svg")}">
${STYLES.map((path) => `<link rel="stylesheet" href="${url(path)}">`).join("\n")}
<script type="importmap" nonce="${nonce}">${map}</script>
<script type="module" nonce="${nonce}">import "page/main.js";</script>
<body><noscript>This page needs JavaScript.</noscript></body>
</html>
`;
}

/** @param {string} path */
function dataUrl(path) {
  return `data:${TYPES[extname(path)]};base64,${files.get(path).toString("base64")}`;
}

/** @param {string} path Its digest keeps a cached file of an earlier site from mixing with this one. */
function hostedUrl(path) {
  return `./${path}?${createHash("sha256").update(files.get(path)).digest("hex").slice(0, 8)}`;
}

const single = page(dataUrl, "data:");
files.set("index.html", page(hostedUrl, "'self'"));
if (!isDebug) {
  const site = [...files.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  const sizes = [site, gzipSync(single).length];
  const [ofSite, ofFile] = sizes.map((bytes) => (bytes / 1e6).toFixed(2));
  console.log(`Compressed, the site takes ${ofSite} MB and grundy.html ${ofFile} MB.`);
  if (Math.max(...sizes) > MOST_BYTES) {
    console.error(`That is over the limit of ${MOST_BYTES / 1e6} MB.`);
    process.exit(1);
  }
}
for (const [path, bytes] of [...files, ["grundy.html", single]]) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), bytes);
}
