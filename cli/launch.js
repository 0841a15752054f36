#!/usr/bin/env node
// Runs `main.ts` in this very process, so that a signal reaches the service with nothing in between.
import "./install.js";

const { register } = await import("tsx/esm/api");
register();
await import("./main.ts");
