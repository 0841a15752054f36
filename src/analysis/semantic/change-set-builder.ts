import { ASSERTION_CHANGES_MAX } from "../../limits.ts";
import { obtain, sortedSet } from "../../util/collections.ts";
import { distinctHashes } from "../../util/hash.ts";
import type { ChangeSet, Gap, KeyChange, Place, Want } from "./types.ts";

/** Enough to cite. A generated file may use one name on every line. */
const PLACES_MAX = 16;
const GAPS_MAX = 100;
/** More words than this would be slower to look for than the files are to parse. */
const WORDS_MAX = 256;

interface OpenChange extends KeyChange {
  kind: KeyChange["kind"];
  readonly places: Place[];
  readonly uses: Place[];
}

/** A profile while it is being gathered. */
export class ChangeSetBuilder {
  readonly disturbs = new Set<string>();
  readonly relies = new Set<string>();
  readonly words = new Set<string>();
  readonly offers = new Set<string>();
  readonly languages = new Set<string>();
  readonly gaps = new Map<string, Gap>();
  readonly #changes = new Map<string, OpenChange>();
  readonly #wants = new Map<string, Want>();

  change(key: string, kind: KeyChange["kind"], place: Place): void {
    const change = this.#open(key);
    change.kind = kind;
    if (change.places.length < PLACES_MAX) change.places.push(place);
  }

  use(key: string, places: readonly Place[]): void {
    const { uses } = this.#open(key);
    uses.push(...places.slice(0, PLACES_MAX - uses.length));
  }

  /** A use that finds nothing. `key` is the likeliest of the `options`, any of which would give it a meaning. */
  want(key: string, options: readonly string[], places: readonly Place[]): void {
    this.use(key, places);
    this.#wants.set(key, { key, options: sortedSet([...options, ...(this.#wants.get(key)?.options ?? [])]) });
  }

  /** A topic on which any two branches clash, such as a name that both add. */
  contest(topic: string): void {
    this.disturbs.add(topic);
    this.relies.add(topic);
  }

  /** Past the limit, only files and what may be cited stay. */
  close(): ChangeSet {
    const all = [...this.#changes.values()];
    const rank = ({ key }: KeyChange): number => (this.#wants.has(key) ? 0 : key.startsWith("file:") ? 1 : 2);
    const changes =
      all.length > ASSERTION_CHANGES_MAX
        ? all.sort((a, b) => rank(a) - rank(b)).slice(0, ASSERTION_CHANGES_MAX)
        : all;
    const gaps = [...this.gaps.values()];
    if (changes.length < all.length) {
      const why = `the branch changes more than ${ASSERTION_CHANGES_MAX.toLocaleString("en")} files and declarations`;
      gaps.push(...["", ...this.languages].map((language) => ({ path: ".", why, language })));
    }
    const wants = [...this.#wants.values()];
    return {
      summary: {
        changeCount: changes.length,
        gaps: fewGaps(gaps),
        languages: sortedSet(this.languages),
        disturbs: distinctHashes(this.disturbs),
        relies: distinctHashes(this.relies),
        provides: distinctHashes(this.offers),
        lacks: distinctHashes(wants.flatMap(({ options }) => options)),
      },
      changes,
      wants,
      offers: [...this.offers],
      words: this.words.has("") || this.words.size > WORDS_MAX ? [""] : [...this.words],
    };
  }

  #open(key: string): OpenChange {
    return obtain(this.#changes, key, () => ({ key, kind: "modified", places: [], uses: [] }));
  }
}

/** The first so many, and one for each language beyond them. */
export function fewGaps(gaps: readonly Gap[]): Gap[] {
  const seen = new Set<string>();
  return gaps.filter(({ language }, index) => {
    const isNew = !seen.has(language);
    seen.add(language);
    return isNew || index < GAPS_MAX;
  });
}
