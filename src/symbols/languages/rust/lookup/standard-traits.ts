/** Tells when a type of the standard library is sure to lack one of its traits. */
import { wordSet } from "../../word-set.ts";
import { typeName } from "../chain.ts";
import type { Type } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import { isStandardData } from "./types.ts";

/** For some traits, the types that lack them. A trait is listed by its name, and some also by what tells them from their namesakes. */
const LACKED_BY = Object.entries({
  "AsMut AsRef BufRead Read Write": "number bool char Option Result {tuple}",
  "AsRef<str> AsRef<Path> AsRef<OsStr> fmt.Write": "Vec {slice}",
  "AsRef<str> AsRef<{slice}>": "OsStr OsString Path PathBuf",
  "BufRead Read Seek io.Write": "String str",
  "BufRead Read Seek": "Vec",
  "BufRead fmt.Write": "File",
  Copy: "Arc BTreeMap BTreeSet Box HashMap HashSet CString OsString PathBuf Rc String Vec VecDeque",
  Display:
    "BTreeMap BTreeSet CStr CString Duration HashMap HashSet Instant Option OsStr OsString Path PathBuf Result SystemTime Vec VecDeque {slice} {tuple}",
  Future: "number bool char Option Result String Vec {tuple}",
  Index: "number bool char BTreeSet HashSet Mutex Option RefCell Result RwLock {tuple}",
  IntoIterator: "number bool char String str {tuple}",
  Iterator: "number bool char Option Result String Vec str {slice} {tuple}",
  "Neg Not": "Option Result String Vec {tuple}",
  Seek: "{slice}",
  "fmt.Write": "BufWriter Cursor",
}).map(([traits, types]) => ({ traits: wordSet(traits), types: wordSet(types) }));

/** `type` is not behind a reference. */
export function lacksStandardTrait(type: Type, { head, args: [argument] }: Type): boolean {
  const own = NUMBERS.has(type.head) ? "number" : plainName(type);
  const name = typeName(head);
  const spellings = [name, `${head.split(".")[1]}.${name}`, `${name}<${argument && plainName(argument)}>`];
  return LACKED_BY.some(({ traits, types }) => types.has(own) && spellings.some((one) => traits.has(one)));
}

/** A type of the repository has none, even if it is named like one of the standard library. */
function plainName(type: Type): string {
  if (type.declared) return "";
  return isStandardData(type) ? typeName(type.head) : type.head;
}
