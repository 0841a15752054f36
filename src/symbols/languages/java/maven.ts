/**
 * Tells which Maven dependency supplies an import. A POM names no packages, and any dependency may bring others, so
 * this is known only for some common libraries, in a project that depends on nothing else.
 */

import { joinPath } from "../../../git/path.ts";
import type { ImportDestination } from "../../resolution.ts";
import type { ContentReader, FileTree, ImportConfig } from "../language.ts";
import { enclosingFolders } from "../paths.ts";

/** Each library with its packages, and after a bar those that its own dependencies may bring. */
const KNOWN = `
  com.fasterxml.jackson.core:jackson-annotations com.fasterxml.jackson.annotation
  com.fasterxml.jackson.core:jackson-core com.fasterxml.jackson.core
  com.fasterxml.jackson.core:jackson-databind com.fasterxml.jackson.databind | com.fasterxml.jackson
  com.google.code.findbugs:jsr305 javax.annotation.concurrent
  com.google.code.gson:gson com.google.gson | com.google.errorprone
  com.google.guava:guava com.google.common | com.google.errorprone javax.annotation
  commons-cli:commons-cli org.apache.commons.cli
  commons-codec:commons-codec org.apache.commons.codec
  commons-io:commons-io org.apache.commons.io
  commons-lang:commons-lang org.apache.commons.lang
  joda-time:joda-time org.joda.time
  junit:junit org.junit junit | org.hamcrest
  org.apache.commons:commons-collections4 org.apache.commons.collections4
  org.apache.commons:commons-lang3 org.apache.commons.lang3
  org.apache.commons:commons-math3 org.apache.commons.math3
  org.apache.commons:commons-text org.apache.commons.text | org.apache.commons.lang3
  org.assertj:assertj-core org.assertj.core
  org.hamcrest:hamcrest org.hamcrest
  org.json:json org.json
  org.junit.jupiter:junit-jupiter org.junit.jupiter
  org.junit.jupiter:junit-jupiter-api org.junit.jupiter
  org.junit.jupiter:junit-jupiter-engine org.junit.jupiter
  org.junit.jupiter:junit-jupiter-params org.junit.jupiter
  org.mockito:mockito-core org.mockito | org.hamcrest
  org.projectlombok:lombok lombok
  org.slf4j:slf4j-api org.slf4j
  org.yaml:snakeyaml org.yaml.snakeyaml`;

export const LIBRARIES = new Map(
  KNOWN.trim()
    .split("\n")
    .map((row) => {
      const [[name, ...packages], brought = []] = row.split("|").map((part) => part.trim().split(" "));
      return [name, { packages, brought }];
    }),
);

interface Pom extends ImportConfig {
  /** The project's own artifact, and that of its parent. */
  readonly artifact?: string;
  readonly parent?: string;
  /** The dependencies that only tests see. */
  readonly forTests: readonly string[];
}

/** The parts of a POM whose `dependency` and `artifactId` elements add nothing to the class path. */
const ASIDE = /<!--[\s\S]*?-->|<(dependencyManagement|build|reporting|exclusions)>[\s\S]*?<\/\1>/g;

export const POM: ContentReader<Pom> = {
  id: "pom",
  read(whole) {
    const text = whole.replace(ASIDE, (part) => part.replace(/[^\n]/g, ""));
    const field = (part: string, name: string): string | undefined =>
      new RegExp(`<${name}>\\s*([^<]*?)\\s*</`).exec(part)?.[1];
    const found = [...text.matchAll(/<dependency[\s>][\s\S]*?<\/dependency>/g)].map(({ 0: part, index }) => ({
      name: `${field(part, "groupId")}:${field(part, "artifactId")}`,
      line: text.slice(0, index + part.indexOf("<artifactId>") + 1).split("\n").length,
      isForTests: field(part, "scope") === "test",
    }));
    const [parent = ""] = /<parent>[\s\S]*?<\/parent>/.exec(text) ?? [];
    return {
      dependencies: found.map(({ name, line }) => [name, line]),
      artifact: field(
        text.replace(parent, "").replace(/<dependencies>[\s\S]*?<\/dependencies>/g, ""),
        "artifactId",
      ),
      parent: field(parent, "artifactId"),
      forTests: found.filter(({ isForTests }) => isForTests).map(({ name }) => name),
    };
  },
};

interface ClassPath {
  readonly dependencies: readonly (ImportDestination & { is: "dependency" })[];
  /** Whether every POM that adds to it has been read. */
  readonly isWhole: boolean;
}

function classPathOf(files: FileTree, from: string): ClassPath {
  const dependencies: ClassPath["dependencies"][number][] = [];
  const isMain = /(^|\/)src\/main\//.test(from);
  let wanted: string | undefined;
  for (const folder of enclosingFolders(from)) {
    const manifest = joinPath(folder, "pom.xml");
    const pom = files.config(manifest, POM);
    if (pom === null) break;
    if (!pom || (wanted !== undefined && pom.artifact !== wanted)) continue;
    for (const [name, line] of pom.dependencies)
      if (!(isMain && pom.forTests.includes(name)))
        dependencies.push({ is: "dependency", manifest, name, line });
    wanted = pom.parent;
    if (wanted === undefined) return { dependencies, isWhole: true };
  }
  return { dependencies, isWhole: false };
}

function isIn(name: string, packages: readonly string[] = []): boolean {
  return packages.some((one) => `${name}.`.startsWith(`${one}.`));
}

/** Whether a qualified name belongs to one of the known libraries. */
function isOfLibrary(name: string): boolean {
  return [...LIBRARIES.values()].some(({ packages }) => isIn(name, packages));
}

/** Returns the dependency that supplies the class or the package `name` to the file `from`. */
export function dependencyOf(files: FileTree, from: string, name: string): ImportDestination | undefined {
  if (!isOfLibrary(name)) return undefined;
  return classPathOf(files, from).dependencies.find((one) => isIn(name, LIBRARIES.get(one.name)?.packages));
}

/** Whether no dependency of the file `from`, other than `lost`, can bring the class or the package `name`. */
export function hasNoOtherSupplier(files: FileTree, from: string, name: string, lost: string): boolean {
  const { dependencies, isWhole } = classPathOf(files, from);
  const libraries = dependencies.filter((one) => one.name !== lost).map((one) => LIBRARIES.get(one.name));
  return isWhole && libraries.every((one) => one && !isIn(name, [...one.packages, ...one.brought]));
}
