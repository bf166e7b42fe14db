import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // Generous, because they only bound a hang: tests wait for conditions and never assert on time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    include: ['{packages,apps}/*/src/**/*.test.ts', 'e2e/api/**/*.test.ts'],
  },
})
