import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{relay,tests,web,worker}/**/*.test.ts"],
    exclude: ["tests/corpus"],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    // Node loads the prepared cores itself, as the browser does.
    server: { deps: { external: [/public\/cores/], inline: ["gifenc"] } },
  },
});
