/** Uses that hold on the side that made them, and fail in the merge. */

import { firstName, MEMBER, siteLine, spelled, type Use, useIdentity } from "../../symbols/facts.ts";
import { declarationsNamed, type Hop, type Target } from "../../symbols/resolver.ts";
import { decodeSource } from "../../symbols/source-text.ts";
import { judgeUse, type UseVerdict } from "../../symbols/verdict.ts";
import { fileKey, packageKey, symbolKey } from "./keys.ts";
import { type MergeTrees, opposite, SIDES, type Side } from "./merge-trees.ts";
import type { Clash, FindingKind, Place } from "./types.ts";

/** Why a use fails. */
interface Cause {
  readonly kind: FindingKind;
  readonly key: string;
  readonly symbol: string;
  /** What the side that broke it did, and what the side that uses it did. */
  readonly deeds: readonly [string, string];
  /** On the branch that broke it. */
  readonly place: Place;
}

/** A use that `user` brings to the file at `path` in the merge. */
export function brokenUse(scene: MergeTrees, user: Side, path: string, use: Use): Clash | undefined {
  const verdict = judgeUse(scene.merged, path, use);
  if (!verdict.fault) return undefined;
  // Most faults are names that nothing here declares, such as globals. Those fail on a side too.
  if (SIDES.some((side) => failsAlone(scene, side, path, use, verdict))) return undefined;
  for (const site of use.sites) {
    const here = { path, line: siteLine(site) };
    const own = scene.placeOn(user, here);
    const facts = own?.kept ? scene[user].files.facts(own.path) : undefined;
    if (!own || !facts) continue;
    const twin = facts.uses.find(
      (other) => isAlike(other, use) && other.sites.some((at) => siteLine(at) === own.line),
    );
    const before = twin && judgeUse(scene[user], own.path, twin);
    if (before?.fault && !lostItsImport(scene, before, verdict)) return undefined;
    const cause = before
      ? causeOf(scene, user, use, before, verdict, own.path)
      : lostLocal(scene, user, use, verdict, own);
    return cause && clashOf(scene, user, cause, own);
  }
  return undefined;
}

function failsAlone(scene: MergeTrees, side: Side, path: string, use: Use, { fault }: UseVerdict): boolean {
  const own = scene.pathOn(side, path);
  if (own === undefined) return false;
  const facts = scene[side].files.facts(own);
  if (facts === null) return true;
  const identity = useIdentity(use);
  const same = facts?.uses.find((other) => other.name === use.name && useIdentity(other) === identity);
  return same !== undefined && judgeUse(scene[side], own, same).fault?.is === fault?.is;
}

/** The name came from an import that cannot be followed, and the merge has dropped that import. */
function lostItsImport(scene: MergeTrees, before: UseVerdict, after: UseVerdict): boolean {
  return (
    before.fault?.is === "nowhere" &&
    after.fault?.is === "undeclared" &&
    before.hops.some((hop) => !survives(scene, hop))
  );
}

/** The same words in the source, though the class around them or their arguments may have changed. */
function isAlike(a: Use, b: Use): boolean {
  const written = ({ name }: Use): string => name.slice(name.indexOf(MEMBER) + 1);
  return (
    a.module === b.module &&
    written(a) === written(b) &&
    !a.call === !b.call &&
    !a.implementer === !b.implementer
  );
}

function causeOf(
  scene: MergeTrees,
  user: Side,
  use: Use,
  before: UseVerdict,
  after: UseVerdict,
  file: string,
): Cause | undefined {
  const breaker = opposite(user);
  const { fault, target } = after;
  if (fault?.is === "misfit") {
    const { path, declarations } = fault.callee;
    const symbol = spelled(declarations[0].name === "default" ? use.name || path : declarations[0].name);
    const deeds = [`changes the parameters of ${symbol}`, "adds a call that no longer fits"] as const;
    const place = scene.shown(breaker, { path, line: declarations[0].line }, "merged");
    return { kind: "signature_changed", key: symbolKey(path, declarations[0].name), symbol, deeds, place };
  }
  if (fault?.is === "incomplete") {
    const { member, owner, path, line } = fault.lacking;
    const deeds = [
      `makes ${owner} require ${member}`,
      `adds ${use.implementer?.name}, which implements it without that member`,
    ] as const;
    const place = scene.shown(breaker, { path, line }, "merged");
    return {
      kind: "missing_member",
      key: symbolKey(path, owner),
      symbol: `${owner}.${member}`,
      deeds,
      place,
    };
  }
  if (target.is === "nowhere") return lostModule(scene, user, target, file);
  const lost = before.hops.find((hop) => !survives(scene, hop)) ?? before.hops.at(-1);
  if (!lost) return undefined;
  if (!lost.name) return lostFile(lost.path);
  const symbol = spelled(lost.name);
  const deeds = [howLost(scene, user, lost), "adds a use of it"] as const;
  return {
    kind: "missing_symbol",
    key: symbolKey(lost.path, lost.name),
    symbol,
    deeds,
    place: scene.shown(breaker, lost, user),
  };
}

function survives(scene: MergeTrees, { path, name, view, star }: Hop): boolean {
  const { files } = scene.merged;
  if (!name) return files.entry(path) !== undefined;
  const facts = files.facts(path);
  if (!facts) return false;
  return star === undefined
    ? declarationsNamed(facts, name, view).length > 0
    : facts.stars.some(({ module }) => module === star);
}

function howLost(scene: MergeTrees, user: Side, { path, name, view, star }: Hop): string {
  const [was, is] = [scene[user], scene.merged].map(({ files }) => files.facts(path));
  const declaration = was && declarationsNamed(was, name, view).at(0);
  const symbol = spelled(name);
  const imported = star !== undefined || declaration?.alias?.module !== undefined;
  if (imported && view === "inside") return `drops the import of ${symbol} from ${path}`;
  if (imported || (is && declarationsNamed(is, name, "inside").length > 0))
    return `stops exporting ${symbol} from ${path}`;
  return `removes or renames ${symbol} in ${path}`;
}

function lostModule(
  scene: MergeTrees,
  user: Side,
  { from, specifier }: Extract<Target, { is: "nowhere" }>,
  file: string,
): Cause | undefined {
  const importer = scene.pathOn(user, from) ?? file;
  const was = scene[user].destination(importer, specifier);
  if (was.is === "dependency") {
    const { manifest, name, line } = was;
    const deeds = [`removes the package ${name} from ${manifest}`, "adds an import of it"] as const;
    const place = scene.shown(opposite(user), { path: manifest, line }, user);
    return { kind: "dependency_removed", key: packageKey(manifest, name), symbol: name, deeds, place };
  }
  if (was.is !== "module") return undefined;
  if (!was.files.some((path) => scene.merged.files.isFile(path))) return lostFile(was.path, was.files[0]);
  const moved = importer !== from;
  const what = moved ? `moves ${importer} to ${from}` : `changes where the import ${specifier} leads`;
  const deeds = [what, `adds an import of ${was.path} that no longer finds it`] as const;
  return {
    kind: "missing_module",
    key: fileKey(was.path),
    symbol: was.path,
    deeds,
    place: { path: moved ? from : was.path, line: 1 },
  };
}

function lostFile(module: string, path = module): Cause {
  const deeds = [`deletes or moves ${module}`, "adds an import of it"] as const;
  return { kind: "missing_module", key: fileKey(module), symbol: module, deeds, place: { path, line: 1 } };
}

/** The side records no use on this line, so there the name is a local, and the merge has lost its binding. */
function lostLocal(
  scene: MergeTrees,
  user: Side,
  use: Use,
  { target }: UseVerdict,
  own: Place,
): Cause | undefined {
  const name = firstName(use.name);
  if (
    use.module !== undefined ||
    use.name.includes(MEMBER) ||
    target.is !== "undeclared" ||
    target.name !== name
  )
    return undefined;
  const { objects } = scene[user].files;
  const lines = objects.withBlobs([scene[user].files.entry(own.path)?.oid ?? ""], decodeSource).split("\n");
  const mentions = lines.flatMap((text, index) =>
    text.split(/[^\p{ID_Continue}$]+/u).includes(name) ? [index + 1] : [],
  );
  const removed = mentions.filter((line) => !scene.crosses(user, { path: own.path, line }));
  // The binding is the first of the lost lines that lead up to the use.
  const line =
    removed
      .filter((at) => at < own.line)
      .findLast((at) => !removed.includes(mentions[mentions.indexOf(at) - 1])) ?? removed[0];
  if (line === undefined) return undefined;
  const deeds = [`removes or renames the local ${name} in ${own.path}`, "adds a use of it"] as const;
  const place = scene.shown(opposite(user), { path: own.path, line }, user);
  return { kind: "missing_symbol", key: symbolKey(own.path, name), symbol: name, deeds, place };
}

function clashOf(scene: MergeTrees, user: Side, { place, deeds, ...finding }: Cause, own: Place): Clash {
  const broke = { ...place, did: deeds[0] };
  const used = { ...scene.shown(user, own, user), did: deeds[1] };
  return user === "left"
    ? { ...finding, left: used, right: broke, user }
    : { ...finding, left: broke, right: used, user };
}
