/** Vitest's global setup: builds the Worker once, for every test file that starts it. */
import type { TestProject } from "vitest/node";
import { buildWorker } from "../../cli/build/worker.ts";

declare module "vitest" {
  interface ProvidedContext {
    bundle: string;
  }
}

export default async function setup(project: TestProject): Promise<void> {
  project.provide("bundle", await buildWorker());
}
