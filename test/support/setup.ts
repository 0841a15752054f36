/** Runs before each test file. */
import fc from "fast-check";
import { afterAll } from "vitest";
import { releasePorts } from "./server.ts";

// A property test draws the same cases on every run, unless `SEED` names others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

// These hooks run last to first, so the file's services have stopped by now.
afterAll(releasePorts);
