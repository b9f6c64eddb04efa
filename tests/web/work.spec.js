// Nothing that the user did is lost.
import { serve } from "../../scripts/serve.mjs";
import { answer, button, choose, expect, file, folder, heading, linkInDialog, path, pick, saving, stranger, test, type } from "./site.js";

const LIMIT = "Time to first token p99 under";
const saved = (page) => page.locator(".saved li");
const hasRuns = (page, count) => expect(button(page, `Runs (${count})`)).toBeVisible();

async function linkTo(sample, browser, site) {
  const sender = await stranger(browser, site.url);
  await folder(sender, sample);
  await button(sender, "Copy link").click();
  return linkInDialog(sender);
}

async function removeRun(page, name) {
  await page.getByRole("button", { name: /^Runs \(/ }).click();
  await page.getByRole("checkbox", { name: `Select ${name}`, exact: true }).check();
  await button(page, "Remove 1 ticked run").click();
}

test("work survives a reload, a link and a second tab, until it is cleared", async ({ page, context, site, browser }) => {
  const link = await linkTo("samples/nvprof", browser, site);
  await folder(page, "samples/sweep");
  await type(page, "Time to first token p99 under", "500");
  await saving(page);
  await page.reload();
  await expect(answer(page)).toContainText("Best within limits");

  const second = await context.newPage();
  await second.goto(site.url);
  await saved(second).getByRole("button", { name: "8 runs" }).click();
  await expect(answer(second)).toContainText("Best within limits");
  await folder(second, "samples/mlperf");
  await expect(button(second, "Runs (11)")).toBeVisible();
  await page.goto(link);
  await expect(heading(page)).toHaveText("train.txt");
  await page.goto(site.url);
  await expect(button(page, "Runs (8)")).toBeVisible();

  await button(page, "New").click();
  await expect(saved(page)).toHaveCount(2);
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Clear saved work").click();
  await expect(saved(page)).toHaveCount(0);
});

test("a full store is reported", async ({ page, site }) => {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 1 });
  await folder(page, "samples/requests");
  await expect(page.getByRole("alert")).toContainText("could not be saved in this browser");
});

test("reopened work saves its view", async ({ page }) => {
  await folder(page, "samples/sweep");
  await button(page, "New").click();
  await saved(page).getByRole("button", { name: "8 runs" }).click();
  await type(page, LIMIT, "500");
  await pick(page, "Filter", "precision = bf16");
  await saving(page);
  await page.reload();
  await expect(answer(page)).toContainText("Best within limits: bf16");
  await expect(button(page, "Remove precision = bf16")).toBeVisible();
});

test("an edit in one tab leaves another tab's work as it was", async ({ page, context, site }) => {
  await folder(page, "samples/sweep");
  await saving(page);
  const second = await context.newPage();
  await second.goto(site.url);
  await saved(second).getByRole("button", { name: "8 runs" }).click();
  await hasRuns(second, 8);
  await removeRun(page, "fp8, concurrency 4");
  await saving(page);
  for (const tab of [page, second]) await tab.reload();
  await hasRuns(page, 7);
  await hasRuns(second, 8);
});

test("Back from a link returns to the work before it", async ({ page, browser, site }) => {
  const link = await linkTo("samples/two-profiles", browser, site);
  await folder(page, "samples/sweep");
  await type(page, LIMIT, "500");
  await page.goto(link);
  await expect(answer(page)).toContainText("fused is better");
  await page.goBack();
  await expect(answer(page)).toContainText("Best within limits");
});

test("what was added to a link is still there after Back and Forward", async ({ page, browser, site }) => {
  await page.goto(await linkTo("samples/two-profiles", browser, site));
  await button(page, "Runs (2)").click();
  await choose(page, file("samples/nvprof/train.txt"));
  await hasRuns(page, 3);
  await page.goBack();
  await page.goForward();
  await hasRuns(page, 3);
  await saving(page);
  await page.reload();
  await hasRuns(page, 3);
});

test("an old visit to #src= returns to the work that was saved since", async ({ page, site }) => {
  const host = await serve(path("samples"), { headers: { "access-control-allow-origin": "*" } });
  site.allowed.push(host.url);
  await page.goto(`${site.url}#src=${host.url}two-profiles/before.txt&src=${host.url}two-profiles/fused.txt`);
  await removeRun(page, "fused");
  await hasRuns(page, 1);
  await saving(page);
  await button(page, "New").click();
  await expect(saved(page)).toHaveCount(1);
  await page.evaluate(() => history.go(-2));
  await hasRuns(page, 1);
  host.close();
});

test("the import log returns with the runs", async ({ page }) => {
  await folder(page, "samples");
  const summary = await page.locator("summary").innerText();
  expect(summary).toMatch(/files read, 1 skipped$/);
  await saving(page);
  await page.reload();
  await expect(page.locator("summary")).toHaveText(summary);
});

test("keys and buttons undo edits and drops, and redo them", async ({ page }) => {
  await folder(page, "samples/sweep");
  await removeRun(page, "fp8, concurrency 4");
  await removeRun(page, "bf16, concurrency 4");
  await hasRuns(page, 6);
  await page.keyboard.press("ControlOrMeta+Z");
  await hasRuns(page, 7);
  await button(page, "Undo").click();
  await hasRuns(page, 8);
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(button(page, "Choose files")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await button(page, "Redo").click();
  await hasRuns(page, 7);
});
