/**
 * Recipes for pairs of edits. A recipe only aims to break or not to: the compiler decides whether it does.
 */
import type { Editor } from "./editor.ts";
import { append, edit, type Files, replaceBlock, word, write } from "./files.ts";

export interface EditPair {
  /** The project with whatever it gains before the two sides fork. */
  readonly base?: Files;
  readonly left: Files;
  readonly right: Files;
}

export interface Recipe {
  readonly title: string;
  /** The kinds of finding that the recipe's breaks may call for. It is empty when no kind covers them. */
  readonly kinds: readonly string[];
  build(editor: Editor): EditPair;
}

function recipes(rows: readonly (readonly [string, Recipe["build"], ...string[]])[]): Recipe[] {
  return rows.map(([title, build, ...kinds]) => ({ title, build, kinds }));
}

export const BREAKING = recipes([
  ["rename, and use", renameAndUse, "missing_symbol", "unknown_member"],
  ["add a parameter, and call", (editor) => parameterAndCall(editor, "required"), "signature_changed"],
  ["move a module, and import it", (editor) => moveAndImport(editor, false), "missing_module"],
  ["add one name twice", (editor) => twoNames(editor, "probe"), "duplicate_definition"],
  ["require a member, and implement", (editor) => memberAndImplementer(editor, true), "missing_member"],
  ["rename a method, and use it", renameMethod, "missing_symbol", "unknown_member", "missing_member"],
  ["delete or hide, and use", hideAndUse, "missing_symbol"],
  ["remove a parameter, and call", removeParameter, "signature_changed"],
  ["drop an import, and use it", dropImport, "missing_symbol"],
  ["remove a package, and import it", (editor) => removePackage(editor, true), "dependency_removed"],
  ["number two migrations alike", (editor) => twoMigrations(editor, 2), "sequence_clash"],
  ["change a result's type, and use it", changeType],
]);

export const HARMLESS = recipes([
  ["rename, and use the word for something else", renameAndHomonym],
  ["add an optional parameter, and call", (editor) => parameterAndCall(editor, "optional")],
  ["rename but keep the old name, and use", renameWithAlias],
  ["move a module but keep it reachable, and import it", (editor) => moveAndImport(editor, true)],
  ["rename, and declare the name in another module", renameAndUnrelated],
  ["add two names to one file", (editor) => twoNames(editor, "otherProbe")],
  ["add an optional member, and implement", (editor) => memberAndImplementer(editor, false)],
  ["rename, and copy a neighbour", renameAndNeighbour],
  ["edit a function, and call", editAndCall],
  ["add a parameter on both sides, and call", sameParameter],
  ["rename, and mention it in a comment", renameAndComment],
  ["remove a package, and mention it", (editor) => removePackage(editor, false)],
  ["number two migrations apart", (editor) => twoMigrations(editor, 3)],
]);

function renameAndUse(editor: Editor): EditPair {
  const block = editor.symbol();
  return { left: editor.rename(block.name), right: editor.use(block) };
}

function hideAndUse(editor: Editor): EditPair {
  const { files, dialect, random } = editor;
  const original = editor.symbol();
  const base = editor.insert(
    original.path,
    original.text.replace(word(original.name), `${original.name}Twin`),
  );
  const block = editor.pick(editor.blocks(base).filter(({ name }) => name === `${original.name}Twin`));
  const hide = block.text.startsWith("export ") && random.percent(50);
  const left = hide ? replaceBlock(base, block, block.text.slice("export ".length)) : files;
  return { base, left, right: dialect.importer(base, block, random) };
}

function dropImport(editor: Editor): EditPair {
  const { files, dialect } = editor;
  const { path } = editor.symbol();
  const user = (name: string): string => dialect.define(name, "n", dialect.standard.use);
  const base = edit(editor.insert(path, user("oldUser")), path, dialect.standard.add);
  return { base, left: files, right: append(base, path, user("probe")) };
}

function parameterAndCall(editor: Editor, kind: "required" | "optional"): EditPair {
  const block = editor.function();
  return { left: editor.addParameter(block, kind), right: editor.call(block) };
}

function removeParameter(editor: Editor): EditPair {
  const block = editor.function();
  const base = editor.addParameter(block, "required");
  return { base, left: editor.files, right: editor.call(block, base) };
}

function sameParameter(editor: Editor): EditPair {
  const block = editor.function();
  const left = editor.addParameter(block, "required");
  return { left, right: editor.call(block, left) };
}

function moveAndImport(editor: Editor, forward: boolean): EditPair {
  const { files, dialect, random } = editor;
  const block = editor.symbol();
  return { left: dialect.move(files, block.path, forward), right: dialect.importer(files, block, random) };
}

function twoNames(editor: Editor, second: string): EditPair {
  const { files, dialect, random } = editor;
  const { path } = editor.symbol();
  const code = dialect.define(second, "n", "n + 2");
  const sharesScope = dialect.extension === ".go" && random.percent(50);
  return {
    left: editor.insert(path, dialect.define("probe", "n", "n + 1")),
    right: sharesScope ? dialect.sibling(files, path, "probe", code) : editor.insert(path, code),
  };
}

function memberAndImplementer(editor: Editor, required: boolean): EditPair {
  const { files, dialect, random } = editor;
  const claim = /^[^{]*class [^{]* implements (\w+)/;
  const real = editor.blocks().filter(({ text }) => claim.test(text));
  if (real.length > 0 && random.percent(60)) {
    const block = random.pick(real);
    return {
      left: dialect.addMember(files, claim.exec(block.text)?.[1] ?? "", required),
      right: editor.copy(block),
    };
  }
  const { path } = editor.symbol();
  const base = editor.insert(path, dialect.contract("Contract"));
  const left = dialect.addMember(base, "Contract", required);
  return { base, left, right: append(base, path, dialect.implementer("Contract")) };
}

function removePackage(editor: Editor, imported: boolean): EditPair {
  const { files, dialect } = editor;
  const base = edit(files, dialect.manifest, dialect.addSpare);
  const code = imported ? dialect.importSpare : dialect.importSpare.replace(/^/gm, `${dialect.comment} `);
  return { base, left: files, right: dialect.sibling(base, editor.symbol().path, "probe", code) };
}

function twoMigrations({ files, random }: Editor, second: number): EditPair {
  const digits = random.between(1, 4);
  const add = (to: Files, number: number, name: string): Files =>
    write(
      to,
      `migrations/${String(number).padStart(digits, "0")}_${name}.sql`,
      `CREATE TABLE ${name} (id);\n`,
    );
  const base = add(files, 1, "users");
  return { base, left: add(base, 2, "orders"), right: add(base, second, "invoices") };
}

function renameMethod(editor: Editor): EditPair {
  const text = editor.checked.map((path) => editor.files.get(path)).join("\n");
  const name = editor.pick([...text.matchAll(editor.dialect.method)]).groups?.name ?? "";
  return {
    left: editor.rename(name),
    right: editor.copy(editor.declarationWith(new RegExp(`\\.${name}\\(`), name)),
  };
}

function changeType(editor: Editor): EditPair {
  const { dialect } = editor;
  const { path } = editor.symbol();
  const before = dialect.define("measure", "n", "n");
  const base = editor.insert(path, before);
  const left = edit(base, path, (text) => text.replace(before, dialect.defineText("measure")));
  return { base, left, right: append(base, path, dialect.define("probe", "n", "measure(n)")) };
}

function renameAndHomonym(editor: Editor): EditPair {
  const { path, name } = editor.symbol();
  return {
    left: editor.rename(name),
    right: append(editor.files, path, editor.pick(editor.dialect.homonyms(name))),
  };
}

function renameAndComment(editor: Editor): EditPair {
  const { path, name } = editor.symbol();
  return {
    left: editor.rename(name),
    right: editor.insert(path, `${editor.dialect.comment} See ${name}(1, 2).`),
  };
}

function renameAndUnrelated(editor: Editor): EditPair {
  const { files, dialect } = editor;
  const { path, name } = editor.symbol();
  const code = `${dialect.define(name, "n", "n")}\n\n${dialect.define("probe", "n", `${name}(n)`)}`;
  return { left: editor.rename(name), right: dialect.unrelatedFile(files, path, code) };
}

function renameWithAlias(editor: Editor): EditPair {
  const block = editor.symbol();
  const renamed = editor.rename(block.name);
  const moved = editor.pick(editor.blocks(renamed).filter(({ name }) => name === `${block.name}Renamed`));
  const left = replaceBlock(renamed, moved, `${moved.text}\n${editor.dialect.alias(block, moved.name)}\n\n`);
  return { left, right: editor.dialect.importer(editor.files, block, editor.random) };
}

function renameAndNeighbour(editor: Editor): EditPair {
  const { path, name } = editor.symbol();
  const neighbour = editor.symbol((block) => block.path === path && !word(name).test(block.text));
  return { left: editor.rename(name), right: editor.copy(neighbour) };
}

function editAndCall(editor: Editor): EditPair {
  const block = editor.function();
  const edited = block.text.replace(/\n\s+(?=return )/, `$&${editor.dialect.comment} The result.$&`);
  return { left: replaceBlock(editor.files, block, edited), right: editor.call(block) };
}
