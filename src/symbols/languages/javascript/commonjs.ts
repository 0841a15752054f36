/** Reads the exports of a CommonJS module from its top-level assignments. */
import type { Node, Program } from "@babel/types";
import { REPEATABLE, UNIQUE } from "../../extraction/fact-recorder.ts";
import type { Declaration } from "../../facts.ts";
import { outlineOf } from "./outline.ts";
import { dottedName, endOf, keyName, loadedBy, startOf } from "./syntax.ts";
import type { SyntaxWalk } from "./visitors/walk.ts";

const EXPORT_TARGET = /^(?:module\.)?exports(?:\.([^.]+))?$/;
/** Matches every mention of the exports object, except one that only reads a member. */
const MENTION = /(?<![\w$.])(?:module\.)?exports\b(?!\.[\w$]+\b(?!\s*=[^=]))/g;

/** The export that stands for the module as a whole, after `module.exports = value`. */
export const WHOLE_MODULE = "default";

/** Records the exports. Returns whether the module may also export names in ways that are not understood. */
export function recordCommonJs(walk: SyntaxWalk, program: Program): boolean {
  const { recorder } = walk;
  const { text } = recorder.lines;
  if (!text.includes("exports")) return false;
  const assigned = recorder.fileScope("assigned");
  let understood = 0;
  let open = false;

  const record = (name: string, node: Node, value: Node): void => {
    const local = dottedName(value);
    const declaration: Declaration = {
      ...recorder.describe(name, startOf(node), startOf(node), endOf(node)),
      ...(local ? {} : outlineOf(walk, value)),
      only: "outside",
      alias: loadedBy(value) ?? (local && !EXPORT_TARGET.test(local) ? { name: local } : undefined),
    };
    recorder.declarations.push(declaration);
  };

  const recordWhole = (node: Node, value: Node): void => {
    if (value.type !== "ObjectExpression") {
      record(WHOLE_MODULE, node, value);
      if (!recordStar(value)) open = true;
      return;
    }
    for (const property of value.properties) {
      if (property.type === "SpreadElement") {
        if (!recordStar(property.argument)) open = true;
        continue;
      }
      const name = keyName(property.key, property.computed);
      if (name === undefined) open = true;
      else if (property.type === "ObjectProperty") record(name, property, property.value);
      else record(name, property, property.kind === "method" ? property : property.body);
    }
  };

  const recordStar = (value: Node): boolean => {
    const loaded = loadedBy(value);
    if (loaded?.module === undefined || loaded.name) return false;
    recorder.stars.push({
      module: loaded.module,
      line: recorder.lines.lineAt(startOf(value)),
      only: "outside",
    });
    return true;
  };

  for (const statement of program.body) {
    if (statement.type !== "ExpressionStatement") continue;
    const names = new Set<string>();
    let value: Node = statement.expression;
    for (; value.type === "AssignmentExpression" && value.operator === "="; value = value.right) {
      const target = EXPORT_TARGET.exec(dottedName(value.left) ?? "");
      if (!target) continue;
      names.add(target[1] ?? "");
      understood++;
    }
    for (const name of names) {
      if (!name) recordWhole(statement, value);
      // Compilers write `exports.a = void 0` ahead of the real value.
      else if (value.type !== "UnaryExpression" || value.operator !== "void") {
        recorder.define(
          name,
          startOf(statement),
          value.type === "NullLiteral" ? REPEATABLE : UNIQUE,
          assigned,
        );
        record(name, statement, value);
      }
    }
  }
  const isEsModule = program.body.some(
    ({ type }) => type.startsWith("Export") || type === "ImportDeclaration",
  );
  if (isEsModule && understood === 0) return false;
  const code = text.replace(/^\s*(?:\/\/|\/?\*).*/gm, "");
  return open || (code.match(MENTION)?.length ?? 0) > understood;
}
