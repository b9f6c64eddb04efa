// Times every format and view, through the page and the program. Memory figures need Linux.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { besidePeers } from "./peers.mjs";
import { median, timeClicks, timePage, timeProgram } from "./timers.mjs";

const USAGE = `./run bench [FORMAT… | logs | clicks | huge] [--peers FOLDER] [--repeats N]
  With no argument: every format at three sizes, then logs and clicks.
  logs            the output of each tool inside a log of 100 MB
  huge            a 5 GB trace, a 2 GB database and a 1 GB raw export
  --peers FOLDER  only the ratios against Perfetto, GenAI-Perf, JSON.parse and the Python converter,
                  with the generators and timers in FOLDER`;

/** Small, usual and ten times that: megabytes, or a count. @type {Record<string, number[]>} */
const SIZES = {
  pytorch: [1, 100, 1000],
  "raw-export": [1, 100, 1000],
  "nsys-sqlite": [1, 50, 500],
  "nvprof-csv": [1, 50, 500],
  "nvprof-text": [1, 50, 500],
  "nsys-csv": [1, 50, 500],
  "ncu-csv": [1, 50, 500],
  "rocprof-trace": [1, 50, 500],
  "nvidia-smi": [1, 20, 200],
  "aiperf-records": [1, 20, 200],
  "kernel-names": [30, 5000, 50000],
  "runs-csv": [100, 10000, 100000],
  metadata: [20, 1000, 10000],
};
const HUGE = { pytorch: [5000], "nsys-sqlite": [2000], "raw-export": [1000] };
const TARGET = process.env.CARGO_TARGET_DIR ?? "target";
const WORK = resolve(TARGET, "bench");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: "string" }, repeats: { type: "string", default: "3" }, help: { type: "boolean" } },
});
const repeats = Number(values.repeats);
const isWanted = (/** @type {string} */ name) => positionals.length === 0 || positionals.includes(name);

/** @param {string} kind @param {number} size */
function generate(kind, size) {
  const path = `${WORK}/${basename(kind)}-${size}`;
  rmSync(path, { recursive: true, force: true });
  return { path, kernelMs: Number(execFileSync(`${TARGET}/release/examples/generate`, [kind, String(size), path]).toString()) };
}

/** @param {string} kind @param {number} size */
async function format(kind, size) {
  const { path, kernelMs } = generate(kind, size);
  const [program, page] = [/** @type {import("./timers.mjs").Timing[]} */ ([]), /** @type {import("./timers.mjs").Timing[]} */ ([])];
  for (let turn = 0; turn < repeats; turn++) {
    program.push(await timeProgram(`${TARGET}/release/perfdrop`, ["export", path, "-o", `${WORK}/out.jsonl`]));
    page.push(await timePage(path));
  }
  const outputs = [readFileSync(`${WORK}/out.jsonl`, "utf8"), page[0].output];
  const totals = outputs.map((text) => JSON.parse(text.slice(0, text.indexOf("\n"))).metrics.kernel_time_sum);
  if (kernelMs && totals.some((total) => total !== undefined && total !== kernelMs)) throw new Error(`${kind}: ${totals} ms, not ${kernelMs}`);
  const cells = [page, program].flatMap((runs) => [median(runs.map((run) => run.ms)).toFixed(0), median(runs.map((run) => run.mib)).toFixed(0)]);
  console.log(`| ${kind} | ${size} | ${cells.join(" | ")} | ${median(page.map((run) => run.longest))} |`);
  rmSync(path, { recursive: true });
}

/** Each tool's fixture inside a large log, which must give as many runs as the fixture alone. */
async function logs() {
  const megabytes = 100;
  const program = `${TARGET}/release/perfdrop`;
  const countRuns = (/** @type {string} */ path) => execFileSync(program, ["export", path], { stdio: "pipe" }).toString().split("\n").length;
  const speed = (/** @type {number[]} */ times) => ((megabytes * 1000) / median(times)).toFixed(0);
  const fixtures = ["printed", "micro"].flatMap((folder) => readdirSync(`tests/fixtures/${folder}`).map((name) => `${folder}/${name}`));
  console.log("| In a log | Page, MB/s | Program, MB/s |\n|---|--:|--:|");
  for (const fixture of [...fixtures, "rocprof/kernel_stats.csv"]) {
    const { path } = generate(`log:${fixture}`, megabytes);
    if (countRuns(path) !== countRuns(`tests/fixtures/${fixture}`)) throw new Error(`${fixture} gave other runs inside a log`);
    /** @type {{page: number[], program: number[]}} */
    const times = { page: [], program: [] };
    for (let turn = 0; turn < repeats; turn++) {
      times.program.push((await timeProgram(program, ["export", path, "-o", `${WORK}/out.jsonl`])).ms);
      times.page.push((await timePage(path)).ms);
    }
    console.log(`| ${basename(fixture)} | ${speed(times.page)} | ${speed(times.program)} |`);
    rmSync(path);
  }
}

async function main() {
  mkdirSync(WORK, { recursive: true });
  if (values.peers) return besidePeers(resolve(values.peers), `${WORK}/peers`, resolve(TARGET, "release/perfdrop"), repeats);
  execFileSync("cargo", ["build", "--quiet", "--locked", "--release", "--example", "generate"], { stdio: "inherit" });
  console.log("| Format | Size | Page, ms | Above idle, MiB | Program, ms | Peak, MiB | Longest task, ms |\n|---|--:|--:|--:|--:|--:|--:|");
  const cases = positionals.includes("huge") ? Object.entries(HUGE) : Object.entries(SIZES).filter(([kind]) => isWanted(kind));
  for (const [kind, sizes] of cases) for (const size of sizes) await format(kind, size);
  if (isWanted("logs")) await logs();
  if (!isWanted("clicks")) return;
  const names = (/** @type {number} */ size) => generate("kernel-names", size).path;
  console.log("10,000 runs, ms:", await timeClicks([generate("runs-csv", 10000).path], ["Run", "Runs", "sort", "Next", "find:m1", "find:", "tick", "select:group-by:model", "Compare", "Sweep", "sort", "select:filter:concurrency = 4", "Undo", "select:x:model"], repeats));
  console.log("50,000 names, ms:", await timeClicks([names(50000), names(49000)], ["Run", "sort", "sort:Name", "Next", "find:gemm", "find:", "merge", "Compare", "sort"], repeats));
}

if (values.help || !existsSync("dist")) console.log(USAGE);
else await main();
