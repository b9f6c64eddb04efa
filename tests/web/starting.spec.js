// The page starts, offline too, or says why it cannot.
import { cpSync, globSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { serve } from "../../scripts/serve.mjs";
import { answer, button, choose, expect, file, heading, path, test } from "./site.js";

const LOG = "samples/nvprof/train.txt";

for (const missing of ["page_bg.wasm", "page.js", "worker_bg.wasm"]) {
  test(`without ${missing}, the page says that it could not load`, async ({ page, context }) => {
    await context.route(`**/${missing}`, (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(/could not (load|start).*[Rr]eload/);
  });
}

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  const isKept = (page, name) =>
    page.evaluate(async (name) => {
      await navigator.serviceWorker.ready;
      return Boolean(await caches.match(new URL(name, document.getElementById("boot").src)));
    }, name);

  test("after one visit, the page reads logs, databases and samples offline", async ({ page, site }) => {
    await expect.poll(() => isKept(page, "full_bg.wasm")).toBe(true);
    site.close();
    await page.reload();
    await button(page, "Two profiles").click();
    await expect(answer(page)).toContainText("fused is better");
    await choose(page, file("tests/fixtures/nsys/export.sqlite"));
    await expect(button(page, "Runs (3)")).toBeVisible();
  });

  test("a new release is seen at once, and a tab of the old one keeps the old files", async ({ page, context, site }, { outputDir }) => {
    cpSync(path("dist"), outputDir, { recursive: true });
    const host = await serve(outputDir);
    site.allowed.push(host.url);
    await page.goto(host.url);
    await expect.poll(() => isKept(page, "full_bg.wasm")).toBe(true);

    const old = basename(globSync(join(outputDir, "assets-*"))[0]);
    renameSync(join(outputDir, old), join(outputDir, "assets-next"));
    for (const name of ["index.html", "offline.js", "assets-next/index.html"].map((name) => join(outputDir, name))) {
      writeFileSync(name, readFileSync(name, "utf8").replaceAll(old, "assets-next"));
    }
    const second = await context.newPage();
    const folders = new Set();
    second.on("request", (request) => folders.add(request.url().match(/assets-\w+/)?.[0]));
    await second.goto(host.url);
    await choose(second, file(LOG));
    await expect(heading(second)).toHaveText("train.txt");
    expect([...folders].filter(Boolean)).toEqual(["assets-next"]);

    // The host no longer has the old reader of databases.
    await choose(page, file("tests/fixtures/nsys/export.sqlite"));
    await expect(heading(page)).toHaveText("export.sqlite");
    host.close();
  });
});
