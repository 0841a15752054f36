/** Python as a `Language`. */

import { skippingBodies } from "../../extraction/function-bodies.ts";
import type { Language } from "../language.ts";
import { extensionOf } from "../paths.ts";
import { readingPieces } from "../pieces.ts";
import { extractPython } from "./extract/index.ts";
import { DEFINITIONS, FUNCTIONS } from "./extract/layout.ts";
import { PYTHON_PIECES } from "./extract/pieces.ts";
import { judgePython } from "./judge/index.ts";
import { PACKAGES_BY_MODULE } from "./known-names.ts";
import { COMMON_METHODS } from "./known-types.ts";
import { confirmLostField } from "./lost-fields.ts";
import { confirmLostName } from "./lost-names.ts";
import { manifestReader, normalName } from "./manifests.ts";
import { mayHaveNewRoot, resolvePython } from "./resolve.ts";
import { findPythonFault } from "./second-opinion.ts";

const EXTRACTOR = readingPieces(
  skippingBodies({ id: "py", read: extractPython, secondOpinion: findPythonFault }, FUNCTIONS, DEFINITIONS),
  PYTHON_PIECES,
);

export const PYTHON: Language = {
  name: "Python",
  extractor: (path) => (/^pyi?$/.test(extensionOf(path)) ? EXTRACTOR : undefined),
  configReader: manifestReader,
  resolve: resolvePython,
  mayHaveNewRoot,
  judge: judgePython,
  settleDoubt: (sides, before, after) =>
    confirmLostField(sides, before, after) ?? confirmLostName(sides, before, after),
  builtinMethods: COMMON_METHODS,
  importText(dependency) {
    const name = normalName(dependency);
    // A module's name may start with a capital that its package's name lacks, so skip the first letter.
    return [...PACKAGES_BY_MODULE].find(([, known]) => known === name)?.[0] ?? name.slice(1);
  },
};
