import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // Generous, because they only bound a hang: tests wait for conditions and never assert on time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    // One more than two cores, because a test of the built product spends much of its time waiting.
    maxWorkers: 3,
    // Projects start in the order of their names, so the quick unit tests fill in behind the slow files.
    projects: [
      { extends: true, test: { name: 'api', include: ['e2e/api/**/*.test.ts'] } },
      { extends: true, test: { name: 'unit', include: ['{packages,apps}/*/src/**/*.test.ts'] } },
    ],
  },
})
