import { defineConfig } from "vitest/config";

/** It watches a module that the others would have loaded already. */
const ALONE = ["tests/tools/debugger-history.test.ts"];

const config = defineConfig({
  test: {
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    // Cores' heaps and snapshots make much short-lived garbage, which a larger young generation collects less often.
    execArgv: ["--max-semi-space-size=64"],
    setupFiles: ["tests/support/tidy.ts", "tests/support/mame-nvram.ts"],
    // Node loads the prepared cores itself, as the browser does.
    server: { deps: { external: [/public\/cores/], inline: ["gifenc"] } },
    projects: [
      { extends: true, test: { name: "alone", include: ALONE } },
      {
        extends: true,
        test: {
          name: "all",
          include: ["{relay,tests,web,worker}/**/*.test.ts"],
          exclude: ["tests/corpus", ...ALONE],
          // Files share their modules, so that a core is compiled and probed once a process.
          isolate: false,
        },
      },
    ],
  },
});

export default defineConfig(({ mode }) => {
  // Each project reads this file again, without `--mode`.
  process.env.TIER ??= mode;
  return config;
});
