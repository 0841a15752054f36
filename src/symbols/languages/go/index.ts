/** Go as a `Language`. The files of a package share one scope, unless their build constraints differ. */

import { basename, dirname } from "../../../git/path.ts";
import { skippingBodies } from "../../extraction/function-bodies.ts";
import type { Language } from "../language.ts";
import { readingPieces } from "../pieces.ts";
import { judgeGoUse, settleGoDoubt } from "./check/judge.ts";
import { areBuiltTogether, constraintOf } from "./constraints.ts";
import { extractGo } from "./extract/file.ts";
import { FUNCTIONS } from "./extract/layout.ts";
import { GO_PIECES } from "./extract/pieces.ts";
import { GO_MOD } from "./go-mod.ts";
import { importPathOf, isTest, resolveGo, sourcesIn } from "./resolve.ts";
import { findGoFault } from "./second-opinion.ts";
import { STANDARD_METHODS } from "./standard-library.ts";

const EXTRACTOR = readingPieces(
  skippingBodies({ id: "go", read: extractGo, secondOpinion: findGoFault }, FUNCTIONS),
  GO_PIECES,
);

export const GO: Language = {
  name: "Go",
  extractor: (path) => (path.endsWith(".go") ? EXTRACTOR : undefined),
  configReader: (path) => (/^go\.(mod|work)$/.test(basename(path)) ? GO_MOD : undefined),
  resolve: resolveGo,
  specifierOf: importPathOf,
  importText: (dependency) => dependency,
  judge: judgeGoUse,
  settleDoubt: (_, before, after) => settleGoDoubt(before, after),
  withoutMemberList: (type) => ({ ...type, shape: type.shape && { ...type.shape, requires: [] } }),
  unnamedCode: ["func init(", "var _ = "],
  builtinMethods: STANDARD_METHODS,
  folderScope: {
    neighbours: (files, path) =>
      sourcesIn(files, dirname(path), isTest(path)).filter((other) => other !== path),
    builtTogether: (first, second) =>
      areBuiltTogether(
        constraintOf(first.path, first.facts.condition),
        constraintOf(second.path, second.facts.condition),
      ),
  },
};
