import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/corpus/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 90_000,
    setupFiles: ["tests/support/tidy.ts"],
    fileParallelism: false,
  },
});
