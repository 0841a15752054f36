/** Runs before each test file. A property test draws the same cases on every run, unless `SEED` names others. */
import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
