// Every test gets the release build under a sub-path, and fails on a page error or a request that leaves it.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../scripts/serve.mjs";

export { expect };
export const path = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
export const file = (name, content) => ({ name: basename(name), mimeType: "text/plain", buffer: Buffer.from(content ?? readFileSync(path(name))) });

export const test = base.extend({
  site: async ({ browserName }, use) => {
    const site = await serve(path("dist"), { base: `/some/${browserName}/` });
    await use(Object.assign(site, { allowed: [site.url] }));
    site.close();
  },
  page: async ({ page, context, site }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      const url = request.url().replace(/^blob:.*/, site.url);
      const isOwn = site.allowed.some((start) => url.startsWith(start)) && !url.includes("?");
      if (!isOwn || request.method() !== "GET") faults.push(`request to ${url}`);
    });
    await page.goto(site.url);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const answer = (page) => page.locator(".answer").first();
export const heading = (page) => page.locator(".heading").first();
export const rows = (page, title) => page.getByRole("group", { name: title }).locator("tbody tr");
export const choose = (page, files) => page.locator("input[type=file]").first().setInputFiles(files);

export async function folder(page, name) {
  await page.locator("input[type=file]").nth(1).setInputFiles(path(name));
  await expect(page.locator("main[aria-busy=false] table").first()).toBeVisible();
}

export async function pick(page, label, option) {
  await page.getByLabel(label, { exact: true }).selectOption({ label: option });
  await settled(page);
}

/** Until the page shows what came of all that it was told. */
export const settled = (page) => expect(page.locator("main")).toHaveAttribute("aria-busy", "false");

/** Until the browser's store holds what the page shows. */
export const saving = (page) => page.waitForTimeout(1500);

/** Drags across a chart, between two fractions of its width. */
export async function drag(page, plot, from, to) {
  await plot.scrollIntoViewIfNeeded();
  const box = await plot.boundingBox();
  await page.mouse.move(box.x + box.width * from, box.y + 30);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * to, box.y + box.height - 60);
  await page.mouse.up();
}

export async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
  await settled(page);
}

/** A drop as the operating system makes it, so folders work too. */
export async function drop(page, names) {
  await page.locator("main").waitFor();
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map(path), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
}

export async function download(page, control) {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await saved.path());
}

export async function copyLink(page) {
  await button(page, "Copy link").click();
  await expect(page.getByText("Copied.")).toBeVisible();
  await button(page, "Close").click();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** A page in a browser profile that has never seen the site. */
export async function stranger(browser, url) {
  const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  await page.goto(url);
  return page;
}

/** The field is empty while the link is being made. */
export async function linkInDialog(page) {
  const field = page.getByLabel("Link", { exact: true });
  await expect(field).toHaveValue(/#/);
  return field.inputValue();
}
