// Runs each test in several places: on `grundy serve` and on the built site in Chromium, and on the
// site's single file in Firefox. Starting a browser or a tab is slow, so the tests share them.
//
// GRUNDY names the program, SITE the folder that scripts/build-site wrote, and CHROMIUM and FIREFOX
// the browsers. ON=server,site,firefox chooses among the places. With LIVE=1 the page comes
// from the disk, so that a change to it needs no build.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import * as runner from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.GRUNDY ?? join(ROOT, "target/debug/grundy");
const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
const SITE = process.env.SITE ?? join(ROOT, "target/test-site");
export const SINGLE_FILE = pathToFileURL(join(SITE, "grundy.html")).href;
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
      executablePath: find(
        "CHROMIUM",
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
      ),
      args: ["--disable-gpu"],
    }),
  // This channel drives an ordinary Firefox, by WebDriver BiDi. Later versions of Playwright send
  // a command that Firefox ESR 153 lacks.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      // It would optimise the whole solver in the background, at each load.
      firefoxUserPrefs: { "javascript.options.wasm_optimizingjit": false },
      executablePath: find("FIREFOX", "firefox", "firefox-esr"),
    }),
};

/** @type {(() => unknown)[]} */
const endings = [];

/** Starts something when it is first needed, and ends it after the last test. */
function shared(start, end) {
  let started;
  return () => (started ??= start().then((it) => (endings.push(() => end(it)), it)));
}

const [sharedChromium, sharedFirefox] = [BROWSERS.chromium, BROWSERS.firefox].map((launch) =>
  shared(launch, (browser) => browser.close()),
);

async function startServer() {
  const server = spawn(PROGRAM, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  endings.push(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, server };
}

/** It knows only files, and keeps the site in a folder. */
async function startStaticHost() {
  const host = createServer((request, response) => {
    const path = join(SITE, request.url.replace(/^\/class\/|\?.*/g, "") || "index.html");
    if (!request.url.startsWith("/class/") || !existsSync(path))
      return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "text/plain";
    response.writeHead(200, { "content-type": type, "cache-control": "max-age=3600" });
    response.end(readFileSync(path));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  endings.push(() => host.close().closeAllConnections());
  return { url: `http://127.0.0.1:${host.address().port}/class/` };
}

/**
 * Runs in the page. Its pauses before the computer's move and after typing are only for people.
 * Without them clicks come fast, so their clock is sped up, or two would pass for a double tap.
 */
function skipPauses() {
  const wait = setTimeout;
  window.setTimeout = (act, time) => wait(act, time >= 500 && time < 1000 ? 0 : time);
  const clock = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  Object.defineProperty(MouseEvent.prototype, "timeStamp", {
    get() {
      return 1000 * clock.call(this);
    },
  });
}

/** The page in one place. Script errors, dialogs, breaches of its policy and foreign requests are faults. */
class Site {
  /** @type {Map<object, import("playwright-core").Page>} A tab for each device. */
  #tabs = new Map();
  #faults = [];
  /** What the test in progress has opened for itself. */
  #contexts = [];

  constructor(browser, { url, server }) {
    Object.assign(this, { browser, url, server });
    this.folder = mkdtempSync(join(tmpdir(), "grundy-page-"));
  }

  grundy(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
  }

  /** Loads the page as on a first visit, in the tab of DESKTOP or PHONE. */
  async open(address, device = DESKTOP) {
    const page = await this.#tab(device);
    if (!page.url().startsWith(this.url)) await page.goto(this.url);
    await page.evaluate((url) => {
      localStorage.clear();
      history.scrollRestoration = "manual";
      history.replaceState(null, "", url);
    }, this.url + address);
    await page.reload();
    return page;
  }

  /** Follows a link, which loads nothing if the page is there. What earlier tests stored stays. */
  async follow(address, device = DESKTOP) {
    const [page, url] = [await this.#tab(device), new URL(address, this.url).href];
    const isThere = page.url().split("#")[0] === url.split("#")[0];
    // The handler of the page comes first, so the last view has gone by the end of this.
    const go = (url) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        history.replaceState(null, "", "#elsewhere");
        location.assign(url.includes("#") ? url : `${url}#`);
      });
    await (isThere ? page.evaluate(go, url) : page.goto(url));
    return page;
  }

  /** In a browser window of its own, with these options of Playwright. */
  async openApart(address, { before, ...options } = {}) {
    const context = await this.#context({ ...DESKTOP, ...options });
    this.#contexts.push(context);
    await before?.(context);
    const page = await context.newPage();
    await page.goto(new URL(address, this.url).href);
    return page;
  }

  async endTest() {
    const tabs = [...this.#tabs.values()];
    const others = tabs.flatMap((tab) => tab.context().pages()).filter((it) => !tabs.includes(it));
    await Promise.all([...others, ...this.#contexts.splice(0)].map((it) => it.close()));
    assert.deepEqual(this.#faults.splice(0), []);
  }

  async #tab(device) {
    if (!this.#tabs.has(device))
      this.#tabs.set(device, await (await this.#context(device)).newPage());
    return this.#tabs.get(device);
  }

  async #context(options) {
    const [context, faults] = [await this.browser.newContext(options), this.#faults];
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("dialog", (dialog) => [faults.push("a dialog opened"), dialog.dismiss()]);
    context.on("console", (line) => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(this.url)) faults.push(url);
    });
    await context.addInitScript(skipPauses);
    if (process.env.LIVE) {
      await context.route(/^http.*\.(js|css|py)(\?\w+)?$/, (route) => {
        const path = route.request().url().slice(this.url.length).split("?")[0];
        return route.fulfill({ path: join(ROOT, "web/page", path) });
      });
    }
    return context;
  }
}

const site = (browser, host) =>
  shared(
    async () => new Site(await browser(), await host()),
    ({ folder }) => rmSync(folder, { recursive: true }),
  );

export const PLACES = {
  server: site(sharedChromium, startServer),
  site: site(sharedChromium, startStaticHost),
  firefox: site(sharedFirefox, async () => ({ url: SINGLE_FILE })),
};

export async function endAll() {
  for (const end of endings.splice(0).reverse()) await end();
}

/** A way to declare tests that run in these places. */
export function testOn(...places) {
  return (name, body) => {
    for (const place of places.filter((place) => (process.env.ON ?? place).includes(place))) {
      if (!isStarted) runner.after(endAll);
      isStarted = true;
      runner.test(`${name} (${place})`, async (test) => {
        const site = await PLACES[place]();
        test.after(() => site.endTest());
        await body(site);
      });
    }
  };
}
let isStarted = false;

/** On both transports. */
export const test = testOn("server", "site");
