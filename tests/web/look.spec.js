import { button, expect, file, folder, path, settled, test } from "./site.js";

const PHONE = 375;

test("on a phone, each row's name and main figure are in view", async ({ page }) => {
  await page.setViewportSize({ width: PHONE, height: 800 });
  const cellsInView = async () => {
    await settled(page);
    const cells = page.locator("tbody tr").first().locator("td");
    return cells.evaluateAll((cells) => cells.filter((cell) => cell.checkVisibility() && cell.getBoundingClientRect().right <= innerWidth).map((cell) => cell.innerText).join(" | "));
  };
  await folder(page, "samples/nvprof");
  await expect.poll(cellsInView).toMatch(/^volta_sgemm_128x64_nn \| 47\.45/);
  await button(page, "New").click();
  await folder(page, "samples/sweep");
  await button(page, "Runs (8)").click();
  await expect.poll(cellsInView).toMatch(/^bf16, concurrency 4 \| [\d,.]{4,}/);
  await button(page, "Compare").click();
  await expect.poll(cellsInView).toMatch(/% \| (▲ )?better/);
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", PHONE], ["dark", PHONE]]) {
  test(`every sample and view passes axe and fits, ${colorScheme} at ${width} px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.locator("main").waitFor();
    await page.evaluate(file("node_modules/axe-core/axe.min.js").buffer.toString());
    const check = async () => {
      await settled(page);
      const { violations } = await page.evaluate(() => window.axe.run());
      expect(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await check();
    for (const sample of ["nvprof log", "Two profiles", "PyTorch trace", "Raw requests", "MLPerf metadata", "GenAI-Perf sweep"]) {
      await button(page, sample).click();
      await expect(page.locator(".answer")).toBeVisible();
      await check();
      for (const section of (await page.locator(".for-sections button").all()).slice(1)) {
        await section.click();
        await check();
      }
      await button(page, "New").click();
    }
    await page.locator("input[type=file]").nth(1).setInputFiles(path("samples/sweep"));
    for (const name of ["Runs (8)", "Run", "Compare", "Export", "Close", "Copy link"]) {
      await button(page, name).first().click();
      await check();
    }
  });
}
