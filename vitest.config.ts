import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { scratchFolder } from "./cli/util/scratch-folder.ts";

/** The folders in which some test starts the Worker or a command. Everything else runs without a build. */
const SERVICE_TESTS = [
  "test/{analysis,api,board,chat,cli,outbound,repo,storage,web}/**/*.test.ts",
  "test/{checkpoint,comments,guard,heartbeat,phase,plan,portfolio,repair,train}/**/*.test.ts",
];
/** The second suite, which needs `gitea`, `ntfy` and `chromium` on PATH. */
const SERVER_TESTS = ["test/{browser,servers}/**/*.test.ts"];
/** A long file that started last would keep one core busy while the others stood idle, so these start first. */
const LONG_TESTS = /\/test\/(simulation|servers|browser|checkpoint)\//;

class LongTestsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) => (LONG_TESTS.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const common = {
  setupFiles: "test/support/setup.ts",
  env: {
    GIT_TEMPLATE_DIR: fileURLToPath(new URL("test/support/git-template", import.meta.url)),
    // Vitest kills its workers, so they cannot remove their thousands of repositories. This process does that for them.
    TMPDIR: scratchFolder("tests").path,
  },
  // Time limits only end a test that hangs. They must never fail one on a slow or busy machine.
  testTimeout: 300_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
};

/** The files of such a project take turns in the same processes, which load Miniflare only once. */
const withWorker = { ...common, globalSetup: "test/support/build.ts", isolate: false };

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    sequence: { sequencer: LongTestsFirst },
    projects: [
      {
        test: {
          ...common,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [...SERVICE_TESTS, ...SERVER_TESTS],
        },
      },
      { test: { ...withWorker, name: "service", include: SERVICE_TESTS } },
      { test: { ...withWorker, name: "servers", include: SERVER_TESTS } },
    ],
  },
});
