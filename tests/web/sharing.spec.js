import { once } from "node:events";
import { createServer } from "node:http";
import { serve } from "../../scripts/serve.mjs";
import { answer, button, choose, copyLink, download, expect, file, folder, linkInDialog, path, settled, stranger, test, type } from "./site.js";

const shown = (page) => page.locator("main").innerText();

test("a link shows a stranger the same sweep, limits and numbers", async ({ page, browser }) => {
  await folder(page, "samples/sweep");
  await type(page, "Time to first token p99 under", "500");
  const other = await stranger(browser, await copyLink(page));
  await expect(answer(other)).toContainText("Best within limits");
  await expect.poll(() => shown(other)).toBe(await shown(page));
  await choose(other, file("samples/requests/profile_export.json"));
  await expect(button(other, "Runs (9)")).toBeVisible();
});

test("private details travel only when ticked", async ({ page, browser }) => {
  await choose(page, file("tests/fixtures/nvprof/summary.txt"));
  await button(page, "Copy link").click();
  await expect(page.getByRole("checkbox", { name: /^command .*left out$/ })).not.toBeChecked();
  await page.getByLabel("Title").fill("Monday");
  await page.keyboard.press("Tab");
  for (const isTicked of [false, true]) {
    await page.getByLabel("Include private").setChecked(isTicked);
    await settled(page);
    const other = await stranger(browser, await linkInDialog(page));
    await expect(other.locator(".title")).toHaveText("Monday");
    expect((await other.content()).includes("planted")).toBe(isTicked);
  }
});

test("each piece of text follows its own tick, also after the dialog was closed", async ({ page, browser }) => {
  await choose(page, file("runs.csv", "model,host,score\nnightingale,node-7,1.5\nwren,node-7,2.5\n"));
  await button(page, "Copy link").click();
  await page.getByRole("checkbox", { name: "node-7" }).check();
  await page.getByLabel("Find text").fill("night");
  const model = page.getByRole("checkbox", { name: "nightingale" });
  await model.uncheck();
  await expect(model).toBeFocused();
  await expect(page.getByText("sent as “model 1”")).toBeVisible();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(await linkInDialog(page));
  await button(page, "Close").click();
  const other = await stranger(browser, await copyLink(page));
  await expect(other.locator("main")).toContainText("wren");
  expect(await other.content()).not.toContain("nightingale");
  await button(other, "Export").click();
  expect((await download(other, button(other, "Runs as CSV"))).toString()).toContain("node-7");
});

test("a cut or newer link says so", async ({ page, browser, site }) => {
  await folder(page, "samples/nvprof");
  await expect((await stranger(browser, (await copyLink(page)).slice(0, -40))).getByRole("alert")).toContainText("cut off");
  await expect((await stranger(browser, `${site.url}#r9.abc`)).getByRole("alert")).toContainText("newer perfdrop");
});

test("each export downloads, and the report file drops back in", async ({ page }) => {
  await choose(page, [file("tests/fixtures/nvprof/summary.csv"), file("samples/mlperf/server/metadata.json")]);
  await button(page, "GPU profiles (1)").click();
  await button(page, "Export").click();
  const text = async (name) => (await download(page, button(page, name))).toString();
  expect(await text("Runs as JSONL")).toContain('"request_throughput_avg":24810.25');
  expect(await text("Runs as CSV")).toMatch(/^run_name,tool,/);
  expect(await text("Records as JSONL")).toContain('"tag":"gpu_time_sum","value":4.0,"unit":"ms"');
  expect(await text("Records as CSV")).toContain("gpu_time_sum,4,ms,lower");
  expect(await text("Kernels and calls as JSONL")).toContain('"name":"=cmd()"');
  expect(await text("Kernels and calls as CSV")).toContain(",'=cmd(),");
  expect(await text("JSONL under each file's own keys")).toContain('"satisfies_query_constraint":1.0');
  for (const name of ["This view as HTML", "This view as Markdown"]) expect(await text(name)).toMatch(/^(?!.*planted).*GPU time/s);
  const report = await text("Report file");
  await button(page, "Close").click();
  await button(page, "New").click();
  await choose(page, file("report.json", report));
  await expect(button(page, "GPU profiles (1)")).toHaveAttribute("aria-pressed", "true");
});

test("a table copies as Markdown, a chart saves as SVG and PNG, and print drops the controls", async ({ page }) => {
  await folder(page, "samples/sweep");
  await button(page, "Copy as Markdown").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("| fp8, concurrency 128 | 1 |");
  expect((await download(page, button(page, "CSV"))).toString()).toMatch(/^Run,Rank,.*\n"fp8, concurrency 128",1,/);
  expect((await download(page, button(page, "SVG"))).toString()).toContain("Output throughput (tokens/s)");
  const png = await download(page, button(page, "PNG"));
  expect([png.subarray(1, 4).toString(), png.readUInt32BE(16) / png.readUInt32BE(20)]).toEqual(["PNG", 16 / 9]);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByLabel("Find")).toBeHidden();
  await expect(page.locator(".plot svg").first()).toBeVisible();
});

test("#src= opens files from another host, and explains a failure", async ({ page, site }) => {
  const [open, closed] = [await serve(path("samples"), { headers: { "access-control-allow-origin": "*" } }), await serve(path("samples"))];
  site.allowed.push(open.url, closed.url);
  await page.goto(`${site.url}#src=${open.url}two-profiles/before.txt&src=${open.url}two-profiles/fused.txt`);
  await expect(answer(page)).toContainText("fused is better");
  await page.goto(`${site.url}#src=${open.url}absent&src=${closed.url}nvprof/train.txt`);
  await expect(page.getByRole("alert").locator("p")).toHaveText([/answered 404/, /CORS/]);
  [open, closed].forEach((server) => server.close());
});

test("#src= names the address that it waits for, can be cancelled, and gives up on a silent host", async ({ page, site }) => {
  const silent = createServer(() => {}).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const address = `http://127.0.0.1:${silent.address().port}/`;
  site.allowed.push(address);
  await page.clock.install();
  await page.goto(`${site.url}#src=${address}a.json`);
  await expect(page.locator(".progress")).toContainText(`${address}a.json`);
  await button(page, "Cancel").click();
  await expect(page.locator(".progress")).toBeHidden();
  await page.goto(`${site.url}#src=${address}b.json`);
  await expect(page.locator(".progress")).toContainText("b.json");
  await page.clock.fastForward(31_000);
  await expect(page.getByRole("alert")).toContainText("b.json could not be downloaded: the host sent nothing for 30 seconds");
  silent.close().closeAllConnections();
});

test("a link of the first format opens", async ({ page, site }) => {
  await page.goto(`${site.url}#${file("tests/frozen/format-1.link").buffer.toString().trim()}`);
  await expect(button(page, "Runs (8)")).toBeVisible();
  await expect(page.locator("main table").first()).toContainText("fp8, concurrency 64");
});
