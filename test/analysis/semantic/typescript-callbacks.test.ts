/** The parameters of a callback take their types from the place to which it is given. */
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "visit.ts": "export interface Visit {\n  query: string;\n}\n",
  "routes.ts": `import type { Visit } from "./visit";
import type { Plugin } from "some-library";

interface Options { path: string; retries?: number }
interface Named { label?: string }
interface Handler extends Partial<Pick<Options, "path">>, Named { (visit: Visit): unknown }
interface Mixed extends Plugin { (visit: Visit): unknown }
type Plain = (visit: Visit) => string;

export function handle(handler: Handler) {}
export function either(handler: Plain | Options | Plain[]) {}
export function mixed(handler: Mixed) {}
export function foreign(handler: Plain | Plugin) {}
`,
};
const noQuery = { "visit.ts": ["query", "search"] };
const passes = (name) => ({
  "app.ts": `import { ${name} } from "./routes";\n\n${name}((visit) => visit.query);\n`,
});

testSemanticConflicts(useService(), main, [
  [
    "a member lost, in a callback whose interface has bases",
    noQuery,
    passes("handle"),
    "missing_symbol Visit.query",
  ],
  [
    "the same, where an object or a list may be given instead",
    noQuery,
    passes("either"),
    "missing_symbol Visit.query",
  ],
  ["the same, where a library's base may add a signature", noQuery, passes("mixed")],
  ["the same, where a library's type may be a function too", noQuery, passes("foreign")],
]);
