import { answer, button, choose, expect, file, folder, path, rows, test, type } from "./site.js";

test("Runs sorts, filters, groups, pivots and edits", async ({ page }) => {
  await folder(page, "samples/sweep");
  await button(page, "Runs (8)").click();
  const runs = rows(page, "LLM serving");
  await button(page, "Output throughput (tokens/s)").click();
  await expect(runs.first()).toContainText("fp8, concurrency 128");
  await page.getByLabel("Filter").selectOption("precision=bf16");
  await page.getByLabel("Find").fill("concurrency>=64");
  await expect(runs).toHaveCount(2);
  await runs.first().getByRole("checkbox").check();
  await type(page, "Rename", "big");
  await type(page, "Set a dimension", "gpus=2");
  await expect(runs.first()).toContainText("big2");
  await button(page, "Remove 1 ticked run").click();
  await expect(runs).toHaveCount(1);
  await button(page, "Undo").click();
  await button(page, "Remove precision=bf16").click();
  await page.getByLabel("Group by").selectOption("precision");
  await expect(rows(page, "each group")).toHaveText([/^bf162/, /^fp82/]);
  await page.getByLabel("Pivot across").selectOption("concurrency");
  await expect(rows(page, "by concurrency").last().locator("td").last()).toHaveCSS("--shade", "1.00");
});

test("Sweep finds its series, takes limits, and Back returns to it", async ({ page }) => {
  await folder(page, "samples/sweep");
  await expect(page.locator("svg").first().locator("polyline[stroke-width='2']")).toHaveCount(2);
  await type(page, "Time to first token p99 under", "0.5 s");
  await expect(answer(page)).toContainText("Best within limits: fp8, concurrency 64");
  await expect(page.locator("svg").last()).toContainText("< 500 ms");
  await type(page, "Time to first token p99 under", "10");
  await expect(answer(page)).toContainText("No run passes the limits. The closest is fp8, concurrency 4");
  await button(page, "fp8, concurrency 4").click();
  await expect(answer(page)).toHaveText("fp8, concurrency 4");
  await page.goBack();
  await expect(answer(page)).toContainText("No run passes");
});

test("the experiment is said in a sentence, and its chips rename, re-role, drop and name parts", async ({ page }) => {
  await folder(page, "samples/sweep");
  const said = (sentence) => expect(page.getByText(sentence, { exact: true })).toBeVisible();
  await said("2 precisions × 4 concurrency levels, one run each.");
  await button(page, "precision bf16, fp8").click();
  await type(page, /^Name$/, "build");
  await said("2 builds × 4 concurrency levels, one run each.");
  await page.getByLabel("Role").selectOption("provenance");
  await said("4 concurrency levels, 2 repeats each.");
  await page.getByLabel("Role").selectOption("configuration");
  await button(page, "Drop").click();
  await said("4 concurrency levels, 2 repeats each.");
  await button(page, "Remove build dropped").click();
  await page.locator("#dimensions").click();
  await type(page, "Name the parts of", "{engine}/concurrency_*");
  await said("2 engines × 4 concurrency levels, one run each.");
  await page.waitForTimeout(1000);
  await page.reload();
  await said("2 engines × 4 concurrency levels, one run each.");
});

test("a limit and an objective turn as the user says", async ({ page }) => {
  await folder(page, "samples/sweep");
  await page.locator("#aim-output_token_throughput_avg").selectOption("Minimise");
  await expect(answer(page)).toContainText("Best: bf16, concurrency 4");
  await type(page, "Time to first token p99 under", ">= 0.5 s");
  await expect(page.getByLabel("Time to first token p99 at least")).toHaveValue("500 ms");
  await expect(answer(page)).toContainText("Best within limits: bf16, concurrency 128");
  await page.getByLabel("Relation").selectOption("at most");
  await expect(answer(page)).toContainText("Best within limits: bf16, concurrency 4");
});

test("Compare opens on two profiles, kernel by kernel", async ({ page }) => {
  await folder(page, "samples/two-profiles");
  await expect(answer(page)).toContainText("fused is better than before in 2 of 2");
  await expect(rows(page, "kernel by kernel")).toContainText([/fused_bias_gelu.*new/, /add_bias.*removed/, /layer_norm.*slower per call/]);
  await button(page, "Swap").click();
  await expect(answer(page)).toContainText("before is worse");
});

test("Run gives goodput for typed limits", async ({ page }) => {
  await folder(page, "samples/requests");
  await type(page, "Request latency at most", "10 s");
  await expect(page.getByText("Goodput is")).toContainText("31 of 32 requests");
});

test("hostile names stay text", async ({ page }) => {
  await choose(page, file("tests/fixtures/nvprof/summary.csv"));
  await expect(page.locator("table").first()).toContainText("<img src=x onerror=");
  await expect(page.locator("svg").first()).toContainText("<img src=x onerror=");
  await expect(page.locator("img")).toHaveCount(0);
});

test("the keyboard alone sorts a table, and focus stays", async ({ page }) => {
  await folder(page, "samples/nvprof");
  await button(page, "Calls").focus();
  await page.keyboard.press("Enter");
  await expect(rows(page, "Where the time went").first()).toContainText("cudaLaunchKernel");
  await page.keyboard.press("Enter");
  await expect(page.locator("th[aria-sort=ascending] button")).toBeFocused();
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 375]]) {
  test(`every sample and view passes axe and fits, ${colorScheme} at ${width} px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.locator("main").waitFor();
    await page.evaluate(file("node_modules/axe-core/axe.min.js").buffer.toString());
    const check = async () => {
      const { violations } = await page.evaluate(() => window.axe.run());
      expect(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await check();
    for (const sample of ["nvprof log", "Two profiles", "PyTorch trace", "Raw requests", "MLPerf metadata", "GenAI-Perf sweep"]) {
      await button(page, sample).click();
      await expect(page.locator("main table").first()).toBeVisible();
      await check();
      await button(page, "New").click();
    }
    await page.locator("input[type=file]").nth(1).setInputFiles(path("samples/sweep"));
    for (const name of ["Runs (8)", "Run", "Compare", "Export", "Close", "Copy link"]) {
      await button(page, name).first().click();
      await check();
    }
  });
}
