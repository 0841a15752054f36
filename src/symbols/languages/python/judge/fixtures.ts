/** Finds the fixture that pytest passes to a test: in its class, in its file, or in a `conftest.py` above it. */

import { joinPath } from "../../../../git/path.ts";
import type { Declaration } from "../../../facts.ts";
import type { MaybeReference } from "../../../reference.ts";
import type { DeclaredTarget, Hop } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { enclosingFolders } from "../../paths.ts";
import { wordSet } from "../../word-set.ts";
import { traitsOf } from "../traits.ts";
import { findMember } from "./ancestry.ts";
import type { Ancestor, PythonClass } from "./value.ts";
import { HIDDEN, type Value } from "./value.ts";

/** What a fixture's lookup asks of the evaluator. */
interface Evaluation {
  readonly resolver: Resolver;
  readonly hops: Hop[];
  evaluate(path: string, reference: MaybeReference | undefined, receiver?: Value): Value;
  declared(target: DeclaredTarget, receiver?: Value): Value;
  ancestry(type: PythonClass): readonly Ancestor[];
  pass(target: Pick<DeclaredTarget, "path" | "declarations">): void;
}

/** The fixtures of pytest and its best-known plugins. A project that drops its own version still has theirs. */
const PROVIDED = wordSet(`
  cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace monkeypatch pytestconfig pytester
  record_property recwarn request subtests testdir tmp_path tmp_path_factory tmpdir tmpdir_factory
  admin_client admin_user aiohttp_client anyio_backend async_client base_url benchmark browser client config context
  db django_db_setup event_loop event_loop_policy faker freezer fs httpserver httpx_mock live_server loop mailoutbox
  mocker page requests_mock rf settings snapshot transactional_db worker_id
`);
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|conftest)\.py$/;
/** With these, fixtures come from files that are not searched, or parameters are filled in another way. */
const PLUGIN_WORDS = [
  "pytest_plugins",
  "pytest_generate_tests",
  "pytest11",
  "pytest_factoryboy",
  "pytest_bdd",
];

export function findFixture(evaluator: Evaluation, path: string, name: string, test?: MaybeReference): Value {
  if (!TEST_FILE.test(path)) return HIDDEN;
  const { resolver } = evaluator;
  const offers = (declaration: Declaration): boolean => traitsOf(declaration).fixture === name;
  const use = (fixture: DeclaredTarget): Value => {
    evaluator.pass(fixture);
    return evaluator.declared(fixture);
  };
  const instance = test ? evaluator.evaluate(path, test) : undefined;
  if (instance) {
    if (instance.is !== "instance") return HIDDEN;
    const found = findMember(resolver, evaluator.ancestry(instance.type), name);
    if (found.is === "found" && found.member.declarations.some(offers)) return use(found.member);
    if (found.is !== "absent") return HIDDEN;
  }
  const folders = enclosingFolders(path);
  const files = [path, ...folders.map((folder) => joinPath(folder, "conftest.py"))].filter((file) =>
    resolver.files.isFile(file),
  );
  resolver.files.prefetch(files);
  for (const file of files) {
    const own = resolver.files
      .facts(file)
      ?.declarations.filter((one) => offers(one) && !one.name.includes(":"));
    if (own?.length) return use({ is: "declared", path: file, declarations: own });
    const { target, hops } = resolver.resolve(file, { name });
    if (target.is === "undeclared") continue;
    evaluator.hops.push(...hops);
    return target.is === "declared" && target.declarations.some(offers) ? use(target) : HIDDEN;
  }
  if (PROVIDED.has(name)) return HIDDEN;
  const configs = folders.flatMap((folder) =>
    ["pyproject.toml", "setup.cfg", "setup.py"].map((file) => joinPath(folder, file)),
  );
  resolver.files.prefetch(configs);
  const hasPlugins = [...files, ...configs].some((file) =>
    PLUGIN_WORDS.some((word) => resolver.files.mentions(file, word)),
  );
  return hasPlugins ? HIDDEN : { is: "missing", target: { is: "undeclared", name, scopes: files } };
}
