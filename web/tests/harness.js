// Starts `grundy serve`, or a static host for the built site, and a headless browser.
//
// GRUNDY names the program, SITE the folder that scripts/build-site wrote, and CHROMIUM and FIREFOX
// the browsers. With ON=site or ON=file, the tests use that site or its single file and not the
// server. With LIVE=1 the server's page comes from the disk, so that a change to it needs no build.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.GRUNDY ?? join(ROOT, "target/debug/grundy");
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
const SITE = process.env.SITE ?? join(ROOT, "target/test-site");
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

function find(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`set ${variable}`);
}

const BROWSERS = {
  chromium: () =>
    chromium.launch({
      executablePath: find("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
      args: ["--disable-gpu"],
    }),
  // This channel drives an ordinary Firefox, by WebDriver BiDi. Later versions of Playwright send
  // a command that Firefox ESR 153 lacks.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: find("FIREFOX", "firefox", "firefox-esr"),
    }),
};

/** A host that knows only files, and keeps the site in a folder. */
async function staticHost() {
  const host = createServer((request, response) => {
    const path = join(SITE, request.url.replace(/^\/class\//, "").replace(/^$/, "index.html"));
    if (!request.url.startsWith("/class/") || !existsSync(path))
      return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(readFileSync(path));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  return host;
}

export class Site {
  static async start(on = process.env.ON ?? "server", browser = "chromium") {
    const site = new Site();
    site.folder = mkdtempSync(join(tmpdir(), "grundy-page-"));
    if (on === "server") {
      const stdio = ["ignore", "pipe", "ignore"];
      site.server = spawn(PROGRAM, ["serve", "--port", "0"], { stdio });
      [site.url] = await once(createInterface(site.server.stdout), "line");
    } else if (on === "site") {
      site.host = await staticHost();
      site.url = `http://127.0.0.1:${site.host.address().port}/class/`;
    } else site.url = pathToFileURL(join(SITE, "grundy.html")).href;
    site.browser = await BROWSERS[browser]();
    return site;
  }

  async stop() {
    await this.browser.close();
    this.server?.kill();
    this.host?.close();
    rmSync(this.folder, { recursive: true });
  }

  grundy(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
  }

  /** A page whose script errors, dialogs, breaches of its policy and foreign requests fail the test. */
  async open(test, address, { before, ...options } = {}) {
    const viewport = { width: 1280, height: 860 };
    const [context, faults] = [await this.browser.newContext({ viewport, ...options }), []];
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("dialog", (dialog) => [faults.push("a dialog opened"), dialog.dismiss()]);
    context.on("console", (line) => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(this.url)) faults.push(url);
    });
    if (process.env.LIVE && this.server) {
      await context.route(/^http.*\.(js|css|py)$/, (route) =>
        route.fulfill({ path: join(ROOT, "web/page", new URL(route.request().url()).pathname) }),
      );
    }
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await before?.(context);
    const page = await context.newPage();
    await page.goto(new URL(address, this.url).href);
    return page;
  }
}

/** One server and one browser for the tests of a file. */
export async function sharedSite(...where) {
  const site = await Site.start(...where);
  after(() => site.stop());
  return site;
}
