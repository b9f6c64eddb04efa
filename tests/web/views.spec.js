import { answer, button, choose, drag, expect, file, folder, pick, rows, saving, test, type } from "./site.js";

const openRun = (page) => page.locator("#run option:checked");

test("Runs sorts, filters, groups, pivots and edits", async ({ page }) => {
  await folder(page, "samples/sweep");
  await button(page, "Runs (8)").click();
  const runs = rows(page, "LLM serving");
  await button(page, "Output throughput (tokens/s)").click();
  await expect(runs.first()).toContainText("fp8, concurrency 128");
  await pick(page, "Filter", "precision = bf16");
  await page.getByLabel("Find").fill("concurrency>=64");
  await expect(runs).toHaveCount(2);
  await runs.first().getByRole("checkbox").check();
  await type(page, "Rename", "big");
  await type(page, "Set a dimension", "gpus=2");
  await expect(runs.first()).toContainText("big");
  await button(page, "Remove 1 ticked run").click();
  await expect(runs).toHaveCount(1);
  await button(page, "Undo").click();
  await button(page, "Remove precision = bf16").click();
  await pick(page, "Group by", "precision");
  await expect(rows(page, "each group")).toHaveText([/^bf16.*2$/, /^fp8.*2$/]);
  await pick(page, "Pivot across", "concurrency");
  await expect(rows(page, "by concurrency").last().locator("td").last()).toHaveClass(/shade-5/);
});

test("Sweep finds its series, takes limits, and Back returns to it", async ({ page }) => {
  await folder(page, "samples/sweep");
  await expect(page.locator(".plot polyline[stroke-width='2']")).toHaveCount(2);
  await type(page, "Time to first token p99 under", "0.5 s");
  await expect(answer(page)).toContainText("Best within limits: fp8, concurrency 64");
  await button(page, "Against latency").click();
  await expect(page.locator(".plot")).toContainText("< 500 ms");
  await type(page, "Time to first token p99 under", "10");
  await expect(answer(page)).toContainText("No run passes the limits. The closest is fp8, concurrency 4");
  await button(page, "fp8, concurrency 4").click();
  await expect(openRun(page)).toHaveText("fp8, concurrency 4");
  await page.goBack();
  await expect(answer(page)).toContainText("No run passes");
});

test("the experiment is said in a sentence, and its chips rename, re-role, drop and name parts", async ({ page }) => {
  await folder(page, "samples/sweep");
  await button(page, "Runs (8)").click();
  const said = (sentence) => expect(page.getByText(sentence, { exact: true })).toBeVisible();
  await said("2 precisions × 4 concurrency levels, one run each.");
  await button(page, "precision bf16, fp8").click();
  await type(page, /^Name$/, "build");
  await said("2 builds × 4 concurrency levels, one run each.");
  await pick(page, "Role", "Provenance");
  await said("4 concurrency levels, 2 repeats each.");
  await pick(page, "Role", "Configuration");
  await button(page, "Drop").click();
  await said("4 concurrency levels, 2 repeats each.");
  await button(page, "Remove build dropped").click();
  await page.locator("#dimensions").click();
  await type(page, "Name the parts of", "{engine}/concurrency_*");
  await said("2 engines × 4 concurrency levels, one run each.");
  await saving(page);
  await page.reload();
  await said("2 engines × 4 concurrency levels, one run each.");
});

test("a limit and an objective turn as the user says", async ({ page }) => {
  await folder(page, "samples/sweep");
  await page.locator("#aim-output_token_throughput_avg").selectOption({ label: "Minimise" });
  await expect(answer(page)).toContainText("Best: bf16, concurrency 4");
  await type(page, "Time to first token p99 under", ">= 0.5 s");
  await expect(page.getByLabel("Time to first token p99 at least")).toHaveValue("500 ms");
  await expect(answer(page)).toContainText("Best within limits: bf16, concurrency 128");
  await pick(page, "Relation", "at most");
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
  await button(page, "Requests and goodput").click();
  await type(page, "Request latency at most", "10 s");
  await expect(page.getByText("Goodput is")).toContainText("31 of 32 requests");
});

test("Find completes names and values from the keyboard, and keeps its focus", async ({ page }) => {
  await folder(page, "samples/sweep");
  const find = page.getByLabel("Find");
  await find.pressSequentially("prec");
  for (const offer of [/^precision/, /^bf16/]) {
    await expect(page.locator(".completions button").first()).toHaveText(offer);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  }
  await expect(find).toHaveValue("precision=bf16 ");
  await expect(find).toBeFocused();
  await expect(answer(page)).toContainText("Best: bf16");
});

test("a chart gives values under the pointer, isolates a series, zooms and opens a run", async ({ page }) => {
  await folder(page, "samples/sweep");
  const plot = page.locator(".plot");
  const lines = plot.locator("polyline[stroke-width='2']");
  await page.locator(".legend li").first().hover();
  await page.locator(".legend .only").first().click();
  await expect(lines).toHaveCount(1);
  await drag(page, plot, 0.1, 0.5);
  await button(page, "Reset zoom").click();
  // The redraw gives the remaining buttons other elements.
  await expect(button(page, "Reset zoom")).toBeHidden();
  await button(page, "Show all series").click();
  await expect(lines).toHaveCount(2);
  const { x, y, width, height } = await plot.locator("[data-series] circle").nth(2).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await expect(page.getByRole("tooltip")).toContainText(/^bf16, concurrency 64.*tokens\/s/);
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(openRun(page)).toHaveText("bf16, concurrency 64");
});

test("hostile names stay text", async ({ page }) => {
  await choose(page, file("tests/fixtures/nvprof/summary.csv"));
  await expect(page.locator("table").first()).toContainText("<img src=x onerror=");
  await expect(page.locator(".plot").first()).toContainText("<img src=x onerror=");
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
