/**
 * Decides whether a fault of the merge is certain, from what the use was on its own side. A library's class or an
 * import on demand may supply any name, and a class that leaves the repository may come back from the build.
 */
import { mapAll } from "../../../git/errors.ts";
import { basename } from "../../../git/path.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import { lastMember } from "../../reference.ts";
import type { FileTree, MergeSides } from "../language.ts";
import type { JavaVerdict } from "./checks/verdicts.ts";
import { judgeJava } from "./judge.ts";
import { has, type JavaClass, type JavaDoubt, type JavaMember } from "./lookup/classes.ts";
import { isInJdk } from "./lookup/jdk.ts";
import { BLIND } from "./lookup/type-names.ts";
import { hasNoOtherSupplier } from "./maven.ts";
import { type JavaUse, lastName } from "./model.ts";

export function confirmJava(
  sides: MergeSides,
  path: string,
  use: JavaUse,
  before: JavaVerdict | undefined,
  after: JavaVerdict,
): JavaVerdict | undefined {
  // A name that only a library could supply is sure to be missing once no library can.
  if (before?.fault && !(before.likely?.fault?.is === "undeclared" && after.fault?.is === "undeclared"))
    return undefined;
  if (before?.target.is === "dependency" && after.target.is === "nowhere") {
    const [{ name }, { specifier }] = [before.target, after.target];
    const isAbsent = [sides.own, sides.other].every((files) =>
      hasNoOtherSupplier(files, path, specifier, name),
    );
    return isAbsent ? after : undefined;
  }
  const verdict = after.likely ? { ...after.likely, grounds: after.grounds } : after;
  if (after.likely && !rulesOutDoubts(sides, path, use, before, after)) return undefined;
  const lost = verdict.fault?.is === "forbidden" ? undefined : lostFileOf(sides, before);
  if (!lost) return verdict;
  // A name that has lost its import is not mended by a class that other files still get from the old package.
  const isUnimported =
    lost === before?.found && verdict.fault?.is === "undeclared" && needsImport(sides, path, lost);
  return isStillSupplied(sides.other, lost, !isUnimported) ? undefined : verdict;
}

/** Whether a file can name a class only through an import of its own, wherever the class may come from. */
function needsImport({ own, other }: MergeSides, path: string, { file }: JavaClass): boolean {
  return [own, other].every((files) => {
    const facts = files.facts(path);
    return (
      !!facts && facts.unit !== file?.package && facts.stars.every(({ module }) => module !== file?.package)
    );
  });
}

/** The doubts must be old or harmless ones, and what the name meant before must not have stood for something that they supply. */
function rulesOutDoubts(
  { own, other }: MergeSides,
  path: string,
  use: JavaUse,
  before: JavaVerdict | undefined,
  { doubts = [] }: JavaVerdict,
): boolean {
  // A static import is made for methods and constants, and is not taken to bring a namesake of the JDK's class.
  const isHarmless = ({ text }: JavaDoubt): boolean =>
    isInJdk(before?.library ?? "") && other.mentions(path, `import static ${text};`);
  if (doubts.some((doubt) => doubt === BLIND || !(isHarmless(doubt) || own.mentions(doubt.path, doubt.text))))
    return false;
  const name = lastMember(use.name) ?? use.name;
  const { found, library } = before ?? {};
  const home = found && ("owner" in found ? found.owner : found).file?.path;
  // A use that the other side's own source does not answer is a sign that a library supplies the name.
  const needsLibrary = (file: string): boolean =>
    !!other
      .wholeFacts(file)
      ?.uses.some(
        (one) => (lastMember(one.name) ?? one.name) === name && !judgeJava(other, file, one as JavaUse).found,
      );
  // A class that is still declared may name itself in any way.
  const isStillDeclared = (file: string): boolean =>
    !!found &&
    !("owner" in found) &&
    !!other.facts(file)?.declarations.some((one) => one.name === found.name);
  if (needsLibrary(path) || (home !== undefined && !isStillDeclared(home) && needsLibrary(home)))
    return false;
  if (!before) return true;
  if (found) return !("owner" in found) || (use.check.is !== "override" && overridesNothing(found));
  // Only a top-level class is sure not to be inherited.
  const container = library?.slice(0, -lastName(library).length) ?? "";
  return /^[^\p{Lu}]+$/u.test(container) && !doubts.some(({ text }) => text === `${container}*`);
}

/** A method without `@Override` counts as new only in a file that marks its overrides. */
function overridesNothing(member: JavaMember): boolean {
  if (member.is !== "method" || has(member, "private") || has(member, "static")) return true;
  const classes = [...(member.owner.file?.classes.values() ?? [])];
  const marksOverrides = classes.some(({ members }) =>
    [...members.values()].flat().some((one) => has(one, "override")),
  );
  return marksOverrides && !has(member, "override") && !has(member, "abstract");
}

/** Returns the top-level class that the use named, if its file is gone from the other side. */
function lostFileOf({ other }: MergeSides, before: JavaVerdict | undefined): JavaClass | undefined {
  const found = before?.found;
  const file = found && ("owner" in found ? found.owner : found).file;
  const top =
    file && !other.isFile(file.path)
      ? file.classes.get(basename(file.path).slice(0, -".java".length))
      : undefined;
  return top;
}

/**
 * Whether the side that deleted a class may get it in another way: it has a file of another kind under that name, a
 * schema that holds the name, or, with `countsUses`, source that still uses the class although no file declares it.
 */
function isStillSupplied(
  files: FileTree,
  { name, qualified, file }: JavaClass,
  countsUses: boolean,
): boolean {
  const paths = files.allFiles();
  if (paths.length > 8 * BRANCH_FILES_MAX) return true;
  const folder = `${file?.package.replaceAll(".", "/")}/`;
  const isNeighbour = (path: string): boolean =>
    `/${path}`.endsWith(`/${folder}${basename(path)}`) || folder === "/";
  if (paths.some((path) => basename(path) === `${name}.java` && isNeighbour(path))) return false;
  if (paths.some((path) => basename(path).startsWith(`${name}.`) && GENERATES.test(path))) return true;
  const searched = paths.filter((path) => (countsUses && path.endsWith(".java")) || GENERATES.test(path));
  files.prefetch(searched);
  return mapAll(searched, (path) => {
    if (!files.mentions(path, name)) return false;
    if (!path.endsWith(".java")) return true;
    if (files.mentions(path, `import ${qualified};`)) return true;
    const facts = isNeighbour(path) ? files.wholeFacts(path) : undefined;
    const isDeclared = facts?.declarations.some((one) => lastName(one.name) === name);
    return !!facts && !isDeclared && facts.stars.length === 0 && facts.uses.some((use) => use.name === name);
  }).includes(true);
}

/** The files from which a build commonly makes classes. */
const GENERATES =
  /\.(proto|avsc|avdl|thrift|fbs|xsd|wsdl|g4|jjt?|flex|graphqls?|kt|scala|groovy|java\.\w+)$|(openapi|swagger)[^/]*\.(ya?ml|json)$/;
