/** Compares two versions of a Java file without the methods that both have. */
import { groupBy } from "../../../util/collections.ts";
import { withoutShared } from "../../extraction/function-bodies.ts";
import type { FileFacts } from "../../facts.ts";
import { compareFacts, type FileChanges } from "../../file-changes.ts";
import { MEMBER_SEPARATOR } from "../../reference.ts";
import { unlessRefused } from "../pieces.ts";
import { extractJava, readJava } from "./extract.ts";
import { ANNOTATED_METHODS, METHODS } from "./layout.ts";
import type { JavaDeclaration, JavaUse } from "./model.ts";
import { digestOf } from "./syntax/classes.ts";

/** Returns the outline of the newer version. */
type ReadOutline = () => FileFacts | null | undefined;

export function readJavaChanges(before: string, after: string, outline: ReadOutline): FileChanges {
  const texts = [before, after];
  return unlessRefused(() => compareWithoutHeads(texts, outline)) ?? compareWithHeads(texts);
}

/**
 * An empty declaration stands for each shared method. Those show whether one has moved to another class, or whether the
 * head of its class has changed. Its own head may then mean something else, so there is no answer.
 */
function compareWithoutHeads(texts: readonly string[], outline: ReadOutline): FileChanges | undefined {
  const [before, after] = withoutShared(texts, ANNOTATED_METHODS).map((text) => readJava(text, "all"));
  if (before.emptyDeclarations.join() !== after.emptyDeclarations.join()) return undefined;
  const changes = compareFacts(before.facts, after.facts);
  return { ...changes, uses: withAllMethods(changes.uses as JavaUse[], outline) };
}

function compareWithHeads(texts: readonly string[]): FileChanges {
  const [before, after] = withoutShared(texts, METHODS).map(extractJava);
  return compareFacts(before, after);
}

/** The check of a class holds a digest of its methods, which must also count those that were left out. */
function withAllMethods(uses: readonly JavaUse[], outline: ReadOutline): readonly JavaUse[] {
  if (!uses.some(({ check }) => check.is === "class")) return uses;
  const declarations = (outline()?.declarations ?? []) as readonly JavaDeclaration[];
  // A method that the language adds has no digest, and does not count.
  const methods = declarations.flatMap(({ name: full, traits, digest }) => {
    const [owner, name] = full.split(MEMBER_SEPARATOR);
    return traits?.is === "method" && digest ? { owner, name, traits } : [];
  });
  const byOwner = groupBy(methods, ({ owner }) => owner);
  return uses.map((use) =>
    use.check.is === "class"
      ? { ...use, check: { ...use.check, methods: digestOf(byOwner.get(use.check.in ?? "") ?? []) } }
      : use,
  );
}
