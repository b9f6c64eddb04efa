export default {
  outputDir: "../../target/browser-tests",
  reporter: "dot",
  timeout: 60_000,
  workers: 2,
  expect: { timeout: 15_000 },
  use: {
    launchOptions: { executablePath: process.env.CHROMIUM || undefined },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would answer before a test's routes could. starting.spec.js allows it.
    serviceWorkers: "block",
  },
};
