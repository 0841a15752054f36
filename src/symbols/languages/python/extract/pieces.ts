/**
 * Reads a Python file in pieces. The statements between its classes and functions are read together, as its *frame*.
 * A class or a function then depends only on its own text, and on what the frame has set up above it.
 */
import { REPEATABLE, UNIQUE } from "../../../extraction/fact-recorder.ts";
import { TOP_SCOPE } from "../../../extraction/fragment.ts";
import { withoutBodies, withoutShared } from "../../../extraction/function-bodies.ts";
import { countLineEnds, LineIndex } from "../../../extraction/line-index.ts";
import { compareFacts } from "../../../file-changes.ts";
import {
  endsGroup,
  findShared,
  type PieceFacts,
  type PieceReader,
  rememberPiece,
  unreadLines,
} from "../../pieces.ts";
import { BUILTINS } from "../known-names.ts";
import { parsePython } from "../syntax/parse.ts";
import { withWholeClaims } from "./claims.ts";
import { cutPython, type PythonPiece } from "./cut.ts";
import { Flow, type StoredFlow } from "./flow.ts";
import {
  joinModule,
  type ListedNames,
  listedIn,
  marksOf,
  newModule,
  type PythonFragment,
  walk,
} from "./index.ts";
import { FUNCTIONS, NAMED_FUNCTIONS } from "./layout.ts";
import { boundNames } from "./names.ts";
import type { FileMarks } from "./reading.ts";

/** Each part of a frame may store a setting of its own, so a file with more parts is not read in pieces. */
const FRAME_PARTS_MAX = 100;
/** Stands between texts that are handled as one. Python refuses a file with this character. */
const SEPARATOR = "\0\n";

/** What a class or a function can learn from the rest of its file. It is kept as JSON, to be part of a key. */
type Setting = readonly [
  marks: FileMarks,
  shadowed: readonly string[],
  imports: readonly (readonly [string, string])[],
  flow: StoredFlow,
];

interface ModuleFrame {
  readonly parts: readonly PythonFragment[];
  /** The setting before the first part and after each. It is `null` where a part leaves it as it was. */
  readonly settings: readonly (string | null)[];
  readonly listed?: ListedNames;
}

/** Tells of each piece of a file whether it is a part of the frame. */
interface FrameLayout {
  readonly isFrame: readonly boolean[];
}

/** An outline is made of the layout, the frame, and then the groups of classes and functions. */
export const PYTHON_PIECES: PieceReader<FrameLayout | ModuleFrame | PythonFragment> = {
  cut(text, share) {
    const pieces = cutPython(text);
    if (!canBeReadApart(text, pieces)) return undefined;
    const marks = marksOf(text);
    const frame = share(frameKey(pieces, marks), () => readFrame(pieces, marks, "outline"));
    const groups = inGroups(pieces);
    const isFrame = groups.map(({ name }) => !name);
    const fragments = inOrder(groups, frame, ({ text }, setting) =>
      share(setting + text, () => ({ ...extractDefinitions(text, setting, "outline"), uses: [] })),
    );
    return [{ isFrame }, frame, ...fragments.filter((_, index) => !isFrame[index])];
  },

  join(pieces) {
    const [{ isFrame }, { parts, listed }, ...groups] = pieces as [
      FrameLayout,
      ModuleFrame,
      ...PythonFragment[],
    ];
    let passed = 0;
    const fragments = isFrame.map((isPart, index) => (isPart ? parts[passed++] : groups[index - passed]));
    return { ...joinModule(fragments, listed), uses: [] };
  },

  changes(...texts) {
    const versions = texts.map(cutPython);
    if (!versions.every((pieces, side) => canBeReadApart(texts[side], pieces))) return undefined;
    const marks = texts.map(marksOf);
    const keys = versions.map((pieces, side) => frameKey(pieces, marks[side]));
    const sharesFrame = keys[0] === keys[1];
    const shared = findShared(versions, ({ text }) => text);
    const isRead = versions.map((pieces, side) =>
      pieces.map(({ name }, index) => (name ? !shared[side][index] : !sharesFrame)),
    );
    const rests = withoutSharedMethods(versions, isRead);
    const [before, after] = rests.map((rest, side) => {
      const frame = readFrame(rest, marks[side], sharesFrame ? "outline" : "uses");
      const parts = frame.parts.map((part) => ({ ...part, declarations: [] }));
      return inOrder(rest, { ...frame, parts }, (piece, setting, index) =>
        isRead[side][index] ? readUses(piece.text, setting) : standInFor(piece),
      );
    });
    const changes = compareFacts(joinModule(before), joinModule(after));
    return withWholeClaims(changes, after, (isClaiming) =>
      inOrder(versions[1], readFrame(versions[1], marks[1], "outline"), ({ text }, setting, index) =>
        isClaiming[index] && text !== rests[1][index].text
          ? extractDefinitions(text, setting, "outline")
          : after[index],
      ),
    );
  },
};

function canBeReadApart(text: string, pieces: readonly PythonPiece[]): boolean {
  return !text.includes(SEPARATOR) && pieces.filter(({ name }) => !name).length <= FRAME_PARTS_MAX;
}

function inGroups(pieces: readonly PythonPiece[]): PythonPiece[] {
  const groups: PythonPiece[] = [];
  for (const [index, piece] of pieces.entries()) {
    const { name, text } = piece;
    const last = pieces[index - 1];
    if (!name || !last?.name || endsGroup(last.text, text)) groups.push(piece);
    else groups[groups.length - 1] = { name, text: groups[groups.length - 1].text + text };
  }
  return groups;
}

/** Returns a fragment for each piece. `read` gives those of the classes and functions. */
function inOrder(
  pieces: readonly PythonPiece[],
  { parts, settings }: ModuleFrame,
  read: (piece: PythonPiece, setting: string, index: number) => PythonFragment,
): PythonFragment[] {
  let [passed, setting] = [0, settings[0] ?? ""];
  return pieces.map((piece, index) => {
    if (piece.name) return read(piece, setting, index);
    setting = settings[++passed] ?? setting;
    return parts[passed - 1];
  });
}

/** Leaves out of the pieces that are read, in two versions, the methods that both have. */
function withoutSharedMethods(
  versions: readonly (readonly PythonPiece[])[],
  isRead: readonly (readonly boolean[])[],
): PythonPiece[][] {
  const joined = versions.map((pieces, side) =>
    pieces.flatMap(({ text }, index) => (isRead[side][index] ? text : [])).join(SEPARATOR),
  );
  return withoutShared(joined, NAMED_FUNCTIONS).map((rest, side) => {
    const texts = rest.split(SEPARATOR).reverse();
    return versions[side].map((piece, index) =>
      isRead[side][index] ? { ...piece, text: texts.pop() ?? "" } : piece,
    );
  });
}

/** The rest of a file needs only the name of a class or a function that is not read. */
function standInFor({ text, name = "", isRepeatable }: PythonPiece): PythonFragment {
  const { is, excludes } = isRepeatable ? REPEATABLE : UNIQUE;
  const definitions = [{ is, excludes, scope: TOP_SCOPE, name, line: 1 }];
  return { ...unreadLines(countLineEnds(text)), definitions };
}

function shadowedBy(pieces: readonly PythonPiece[]): string[] {
  return pieces.flatMap(({ name }) => (name && BUILTINS.has(name) ? name : []));
}

function frameKey(pieces: readonly PythonPiece[], marks: FileMarks): string {
  const texts = pieces.flatMap(({ name, text }) => (name ? [] : text));
  return [JSON.stringify([marks, shadowedBy(pieces)]), ...texts].join(SEPARATOR);
}

function readFrame(pieces: readonly PythonPiece[], marks: FileMarks, wanted: PieceFacts): ModuleFrame {
  return rememberPiece(wanted, `py frame ${wanted} ${frameKey(pieces, marks)}`, () => {
    const texts = pieces.flatMap(({ name, text }) => (name ? [] : linesOf(text, wanted)));
    const blocks = texts.map(parsePython);
    const module = newModule(boundNames(blocks.flat(), countsOf(shadowedBy(pieces))));
    const shadowed = [...module.locals.keys()].filter((name) => BUILTINS.has(name));
    const current = (): string =>
      JSON.stringify([marks, shadowed, [...module.imports], module.flow.toJSON()] satisfies Setting);
    const all = [current()];
    const parts = blocks.map((block, index) => {
      const part = walk(texts[index], block, module, marks, wanted);
      all.push(current());
      return part;
    });
    const settings = all.map((setting, index) => (setting === all[index - 1] ? null : setting));
    return { parts, settings, listed: listedIn(module) };
  });
}

function readUses(text: string, setting: string): PythonFragment {
  return rememberPiece("uses", `py uses ${setting}${text}`, () => extractDefinitions(text, setting, "uses"));
}

function extractDefinitions(text: string, setting: string, wanted: PieceFacts): PythonFragment {
  const [marks, shadowed, imports, flow]: Setting = JSON.parse(setting);
  const lines = linesOf(text, wanted);
  const module = { ...newModule(countsOf(shadowed)), imports: new Map(imports), flow: Flow.from(flow) };
  return walk(lines, parsePython(lines), module, marks, wanted);
}

function linesOf(text: string, wanted: PieceFacts): LineIndex {
  return new LineIndex(wanted === "outline" ? withoutBodies(text, FUNCTIONS) : text);
}

function countsOf(names: readonly string[]): Map<string, number> {
  return new Map(names.map((name) => [name, 1]));
}
