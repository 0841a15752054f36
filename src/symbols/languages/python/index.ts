/** Python as a `Language`. */

import { basename } from "../../../git/path.ts";
import type { Language } from "../language.ts";
import { extensionOf } from "../paths.ts";
import { extractPython } from "./extract.ts";
import { PACKAGES_BY_MODULE } from "./known-names.ts";
import { manifestReader, normalName } from "./manifests.ts";
import { resolvePython } from "./resolve.ts";
import { findPythonFault } from "./second-opinion.ts";

const EXTRACTOR = { id: "py", read: extractPython, secondOpinion: findPythonFault };

export const PYTHON: Language = {
  name: "Python",
  extractor: (path) => (/^pyi?$/.test(extensionOf(path)) ? EXTRACTOR : undefined),
  configReader: manifestReader,
  resolve: resolvePython,
  importText(dependency) {
    const name = normalName(dependency);
    // A module's name may start with a capital that its package's name lacks, so skip the first letter.
    return [...PACKAGES_BY_MODULE].find(([, known]) => known === name)?.[0] ?? name.slice(1);
  },
  moduleText: (path) => basename(path.replace(/(\/__init__)?\.pyi?$/, "")),
};
