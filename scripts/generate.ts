/** `npm run generate`: rewrites the typed client and the tables of `docs/settings.md`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../cli/paths.js";
import { startService } from "../cli/service/local.ts";
import { generatedFiles } from "./generated.ts";

const service = await startService({ onLog() {} });
const files = await generatedFiles(service.url).finally(service.stop);
for (const [path, text] of Object.entries(files)) writeFileSync(join(PROJECT_ROOT, path), text);
