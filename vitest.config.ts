import { defineConfig } from "vitest/config";

/** The folders whose tests start the Worker or a command. Everything else runs without a build. */
const SERVICE_TESTS = ["test/{api,cli,phase,service}/**/*.test.ts"];
/** The second suite, which needs `gitea` on PATH. */
const GITEA_TESTS = ["test/gitea/**/*.test.ts"];

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...timeouts,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [...SERVICE_TESTS, ...GITEA_TESTS],
        },
      },
      {
        test: { ...timeouts, name: "service", include: SERVICE_TESTS, globalSetup: "test/support/build.ts" },
      },
      { test: { ...timeouts, name: "gitea", include: GITEA_TESTS, globalSetup: "test/support/build.ts" } },
    ],
  },
});
