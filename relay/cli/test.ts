import { availableParallelism } from "node:os";
import { CallError, messageOf, quote } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { DEFAULT_SITE, type Verdict } from "../../worker/base/protocol/verdict.ts";
import { couldBeRom } from "../local/building/project/made-rom.ts";
import { resolvePath } from "../local/files/paths.ts";
import { commandGate } from "./command-gate.ts";
import { type Options, wholeNumber } from "./options.ts";
import { type TabCall, withPrivateTab } from "./private-tab.ts";
import { ConsoleProgress } from "./testing/console-progress.ts";
import { findTests, shardFilter, type TestFile } from "./testing/find-tests.ts";
import { htmlReport } from "./testing/html-report.ts";
import { junitReport } from "./testing/junit.ts";
import { summaryOf, type TestResult } from "./testing/results.ts";

const TIMEOUT_SECONDS = { usual: "600", most: 86_400 };

function siteOf(text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text).href;
  throw new CallError(`--site is ${quote(text)}. Give a URL such as ${DEFAULT_SITE}.`);
}

async function runAll(
  call: TabCall,
  tests: TestFile[],
  workers: number,
  args: Record<string, unknown>,
): Promise<TestResult[]> {
  const progress = new ConsoleProgress(tests.length);
  const runOne = async ({ path, name }: TestFile): Promise<TestResult> => {
    const started = performance.now();
    const timed = () => ({ name, seconds: (performance.now() - started) / 1000 });
    return call<Verdict>(
      "regression",
      { ...args, path },
      { progress: (now) => progress.running(name, now) },
    ).then(
      (verdict) => ({ ...timed(), status: verdict.passed ? "passed" : "failed", verdict }),
      (error) => ({ ...timed(), status: "error", error: messageOf(error) }),
    );
  };
  // This waits for the browser, so that its start is not timed as a test and its failure is reported only once.
  await call("host", { op: "list" });
  const results: TestResult[] = [];
  const queue = tests.entries();
  const work = async () => {
    for (const [at, test] of queue) {
      results[at] = await runOne(test);
      progress.ended(results[at]);
    }
  };
  await Promise.all(Array.from({ length: workers }, work));
  return results;
}

export async function run(options: Options): Promise<void> {
  const { flags, operands } = options;
  const inShard = shardFilter(flags.shard ?? "1/1");
  const site = siteOf(flags.site ?? DEFAULT_SITE);
  const timeBudget = wholeNumber(
    flags.timeout ?? TIMEOUT_SECONDS.usual,
    "--timeout",
    1,
    TIMEOUT_SECONDS.most,
  );
  const cores = Math.min(availableParallelism(), limits.liveWorkers);
  const workers = wholeNumber(flags.workers ?? String(cores), "--workers", 1, limits.liveWorkers);
  const tests = (await findTests(operands.length > 0 ? operands : ["."])).filter(inShard);
  // Only the tab knows which ROMs the tests name, so a report never replaces a file that is named like a ROM.
  const gate = commandGate(options, async ({ path }) => couldBeRom(path));
  const [junit, report] = [flags.junit, flags.report].map((path) =>
    path === undefined ? path : resolvePath(path),
  );
  for (const path of [junit, report]) if (path !== undefined) await gate.check(path);

  const started = performance.now();
  const args = { op: "check", full: true, update: flags.update, rom: flags.rom, site, timeBudget };
  const results =
    tests.length > 0 ? await withPrivateTab(options, (call) => runAll(call, tests, workers, args)) : [];
  const seconds = (performance.now() - started) / 1000;
  console.log(`\n${summaryOf(results)} in ${seconds.toFixed(1)} s`);

  const reports = [
    ...(junit === undefined ? [] : [{ path: junit, bytes: Buffer.from(junitReport(results, seconds)) }]),
    ...(report === undefined ? [] : [{ path: report, bytes: Buffer.from(htmlReport(results, site)) }]),
  ];
  await gate.write(reports);
  for (const { path } of reports) console.log(`Wrote ${path}`);
  if (results.some(({ status }) => status !== "passed")) process.exitCode = 1;
}
