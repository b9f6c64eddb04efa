// Stopwatches for the program and for the page in a cold Chromium.
import { spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { chromium } from "@playwright/test";
import { serve } from "../scripts/serve.mjs";

/** @typedef {{ms: number, mib: number, longest: number, output: string}} Timing */

/** @param {number[]} values */
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** @param {number | undefined} pid @param {string} field */
function mib(pid, field) {
  try {
    return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** @param {string} program @param {string[]} args @returns {Promise<Timing>} */
export async function timeProgram(program, args) {
  const [start, child] = [performance.now(), spawn(program, args, { stdio: "ignore" })];
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, mib(child.pid, "VmHWM"))), 4);
  const status = await new Promise((ended) => child.on("exit", ended));
  clearInterval(watch);
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}`);
  return { ms: performance.now() - start, mib: peak, longest: 0, output: "" };
}

/** As the operating system does it. @param {import("@playwright/test").Page} page @param {string[]} paths */
async function drop(page, paths) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
  }
}

/**
 * Chooses files, or drops a folder, waits for the first table, and hands over the page.
 * @template T
 * @param {string[]} paths
 * @param {(page: import("@playwright/test").Page, timing: Timing) => Promise<T>} then
 */
async function withResult(paths, then) {
  const [site, browser] = [await serve("dist"), await chromium.launch({ executablePath: process.env.CHROMIUM || undefined })];
  const [page, devtools] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  const renderer = async (/** @type {string} */ field) => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => mib(id, field)));
  };
  page.setDefaultTimeout(600_000);
  await page.goto(site.url);
  await page.waitForTimeout(1000);
  const idle = await renderer("VmRSS");
  // From the browser's handing over the files to the frame that shows the table. The longest task includes saving.
  const timed = page.evaluate(() => new Promise((shown) => {
    let [start, longest] = [0, 0];
    new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration)))).observe({ type: "longtask" });
    for (const type of ["change", "drop"]) addEventListener(type, () => (start = performance.now()), { capture: true, once: true });
    new MutationObserver((_, observer) => {
      if (!document.querySelector("main[aria-busy=false] table")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => setTimeout((/** @type {number} */ ms) => shown({ ms, longest }), 1000, performance.now() - start)));
    }).observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
  }));
  if (statSync(paths[0]).isDirectory()) await drop(page, paths);
  else await page.locator("input[type=file]").first().setInputFiles(paths);
  const result = await then(page, { ...(await timed), mib: (await renderer("VmHWM")) - idle, output: "" });
  await browser.close();
  site.close();
  return result;
}

/** @param {string} path @returns {Promise<Timing>} */
export function timePage(path) {
  return withResult([path], async (page, timing) => {
    await page.getByRole("button", { name: "Export" }).click();
    const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Runs as JSONL" }).click()]);
    return { ...timing, output: readFileSync(await saved.path(), "utf8") };
  });
}

/**
 * Each step's time, from the click to the frame that shows what came of it.
 * @param {string[]} paths @param {string[]} steps @param {number} repeats
 */
export async function timeClicks(paths, steps, repeats) {
  const click = async (/** @type {string} */ step) => {
    const [verb, what, value] = step.split(":");
    const labelled = (/** @type {string} */ selector, /** @type {string} */ label) =>
      [...document.querySelectorAll(selector)].find((it) => new RegExp(label).test(it.textContent ?? ""));
    const selector = { find: "input[type=search]", tick: "tbody input", merge: "#merge", select: `#${what}` }[verb];
    const found = verb === "sort" ? labelled("th button", what ?? "\\(m?s\\)") : labelled("button", `^${verb}\\b`);
    const control = /** @type {HTMLInputElement} */ (selector ? document.querySelector(selector) : found);
    const main = /** @type {HTMLElement} */ (document.querySelector("main"));
    const answered = new Promise((shown, failed) => {
      setTimeout(failed, 10_000, new Error(`nothing came of ${step}`));
      new MutationObserver(() => main.ariaBusy === "false" && shown(0)).observe(main, { attributeFilter: ["aria-busy"] });
    });
    const start = performance.now();
    if (verb === "find" || verb === "select") {
      control.value = verb === "find" ? what : String(labelled(`#${what} option`, `^${value}`)?.getAttribute("value"));
      control.dispatchEvent(new Event(verb === "find" ? "input" : "change", { bubbles: true }));
    } else control.click();
    await answered;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
  };
  /** @type {number[][]} */
  const times = steps.map(() => []);
  for (let turn = 0; turn < repeats; turn++) {
    await withResult(paths, async (page) => {
      for (const [at, step] of steps.entries()) {
        await page.waitForTimeout(1000);
        times[at].push(await page.evaluate(click, step));
      }
    });
  }
  return steps.map((step, at) => `${step} ${median(times[at]).toFixed(0)}`).join(", ");
}
