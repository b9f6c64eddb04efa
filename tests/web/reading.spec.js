import { globSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { answer, button, choose, drag, drop, expect, file, folder, heading, path, rows, test } from "./site.js";

const LOG = "samples/nvprof/train.txt";

test("a dropped log shows its table and totals", async ({ page }) => {
  await expect(page.locator("main table")).toHaveCount(0);
  await drop(page, [LOG]);
  await expect(rows(page, "Where the time went")).toHaveCount(13);
  await expect(page.locator("tfoot tr")).toContainText([/^Total.*694\.6/, /^Total \(no mem\).*599\.4/, /^Total.*806\.6/]);
  await page.getByLabel("Find").pressSequentially("gelu");
  await expect(rows(page, "Where the time went")).toHaveText([/demo::gelu<float>/]);
});

test("a dropped folder joins its files into runs", async ({ page }) => {
  await drop(page, ["tests/fixtures/mlperf/closed"]);
  await expect(heading(page)).toContainText("Interactive");
  await expect(page.locator(".facts").first()).toContainText("gpus4");
});

test("pasted terminal output and spreadsheet cells are read", async ({ page }) => {
  for (const text of [readFileSync(path(LOG), "utf8"), "build\tscore\nold\t1,5\nnew\t2,25\n"]) {
    await page.locator("h1").click();
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("ControlOrMeta+V");
    await expect(page.locator("main table").first()).toBeVisible();
  }
  await button(page, "Other results (2)").click();
  await expect(rows(page, "Other results")).toHaveText([/1\.500$/, /2\.250$/]);
});

test("bad files among good ones are named, and cost nothing else", async ({ page }) => {
  const [database, trace] = [file("tests/fixtures/nsys/export.sqlite").buffer, gzipSync(file("samples/pytorch/trace.json").buffer)];
  await choose(page, [file(LOG), file("empty.txt", ""), file("cut.sqlite", database.subarray(0, 1500)), file("cut.json.gz", trace.subarray(0, 30))]);
  await expect(page.getByRole("alert").locator("p")).toHaveText([/cut.json.gz: The gzip data is cut off/, /cut.sqlite: The database is cut off/, /empty.txt: The file is empty/]);
  await expect(heading(page)).toHaveText("train.txt");
  await expect(page.locator("summary")).toHaveText("1 file read, 3 failed");
});

test("SQLite is downloaded only for a database, which is read in place", async ({ page, site }) => {
  const hasSqlite = () => [...site.served].some((name) => name.endsWith("full_bg.wasm"));
  await choose(page, file(LOG));
  await expect(answer(page)).toBeVisible();
  expect(hasSqlite()).toBe(false);
  await button(page, "New").click();
  await choose(page, file("export.sqlite", Buffer.concat([file("tests/fixtures/nsys/export.sqlite").buffer, Buffer.alloc(2 << 20)])));
  await button(page, "GPUs").click();
  await expect(rows(page, "GPUs")).toHaveCount(2);
  expect(hasSqlite()).toBe(true);
});

test("the page and its common worker keep within their budget", async ({ page, site }) => {
  await choose(page, file(LOG));
  await expect(answer(page)).toBeVisible();
  const sizes = [...site.served].map((name) => gzipSync(readFileSync(name)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(1e6);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1.3e6);
});

test("the empty page lists the formats, and what a tool printed can be pasted", async ({ page }) => {
  await expect(page.locator("main")).toContainText("all_reduce_perf");
  await page.locator("h1").click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), readFileSync(path("tests/fixtures/printed/vllm-serve.log"), "utf8"));
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.locator(".figures").first()).toContainText("640");
});

test("a gzip trace has findings, and a timeline that zooms", async ({ page }) => {
  await choose(page, file("trace.json.gz", gzipSync(file("samples/pytorch/trace.json").buffer)));
  await expect(page.locator(".findings")).toContainText("GPU 0 is idle");
  const chart = page.locator(".zoomable");
  const whole = await chart.locator("svg").first().innerHTML();
  await drag(page, chart, 0.1, 0.14);
  await expect(chart).toContainText("Time since the first activity (µs)");
  await button(page, "Reset zoom").click();
  await expect.poll(() => chart.locator("svg").first().innerHTML()).toBe(whole);
});

test("a crashed worker costs only its file", async ({ page, context, site }) => {
  await context.route("**/worker.js", async (route) => {
    const crash = `;{ const read = wasm_bindgen.read; wasm_bindgen.read = (blobs, ...more) =>
      blobs.some((blob) => blob.name === "fatal.txt") ? Promise.reject(new Error("trap")) : read(blobs, ...more); }`;
    await route.fulfill({ contentType: "text/javascript", body: (await (await route.fetch()).text()) + crash });
  });
  await page.goto(site.url);
  await choose(page, [file("fatal.txt", "x"), file(LOG)]);
  await expect(page.getByRole("alert")).toContainText("fatal.txt: The reader stopped");
  await expect(heading(page)).toHaveText("train.txt");
});

test("Cancel stops a read, and the next file works", async ({ page, context }) => {
  await context.route("**/full_bg.wasm", () => {});
  await choose(page, file("tests/fixtures/nsys/export.sqlite"));
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "true");
  await button(page, "Cancel").click();
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  await choose(page, file(LOG));
  await expect(heading(page)).toHaveText("train.txt");
});

test("New stops a read, and its file never lands in the new report", async ({ page, context }) => {
  const { promise: isReleased, resolve: release } = Promise.withResolvers();
  await context.route("**/full_bg.wasm", (route) => isReleased.then(() => route.continue()));
  await folder(page, "samples/sweep");
  await choose(page, file("tests/fixtures/nsys/export.sqlite"));
  await expect(button(page, "Cancel")).toBeVisible();
  await button(page, "New").click();
  await expect(button(page, "Cancel")).toBeHidden();
  release();
  await choose(page, file(LOG));
  await expect(heading(page)).toHaveText("train.txt");
  await choose(page, file("other.sqlite", file("tests/fixtures/nsys/export.sqlite").buffer));
  await expect(page.locator("summary")).toHaveText("2 files read");
});

test("the code that reads, joins and saves runs is in the worker alone, so it cannot block the page", () => {
  const code = (name) => readFileSync(globSync(path(`dist/*/${name}`))[0], "latin1");
  for (const source of ["src/import/formats", "src/experiment/assemble", "src/report/stored"]) {
    expect([code("page_bg.wasm").includes(source), code("worker_bg.wasm").includes(source)], source).toEqual([false, true]);
  }
});

test("plain data beside known formats can be read anyway", async ({ page }) => {
  await folder(page, "tests/fixtures");
  const before = Number((await page.locator("nav button").first().innerText()).match(/\d+/));
  await page.locator("summary").click();
  await button(page, "Read all 4 plain files anyway").click();
  await expect(button(page, `Runs (${before + 6})`)).toBeVisible();
});

test("the policy stops the page and its workers from reaching another origin", async ({ page, site }) => {
  const other = site.url.replace("127.0.0.1", "localhost");
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const reach = (url) => fetch(url, { mode: "no-cors" }).then(() => "reached", () => "blocked");
  site.allowed.push(other);
  expect([await page.evaluate(reach, other), await page.workers()[0].evaluate(reach, other)]).toEqual(["blocked", "blocked"]);
  expect(await page.evaluate(reach, site.url)).toBe("reached");
});
