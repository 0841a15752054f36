/** What is known of the variables at one point of a function, as assignments and tests have left them. */
import type { Reference } from "../../../reference.ts";
import { eitherOf, isSameReference } from "../traits.ts";

export interface Knowledge {
  /** What a local holds. It is `null` when that is not known, and unset for anything but a local. */
  readonly value?: Reference | null;
  /** What a test or an assignment has shown it to be, in place of its declared type. */
  readonly narrowed?: Reference | null;
  /** Set once the code has tested it, after which a type checker may see only a part of its type. */
  readonly tested?: boolean;
  /** The variants that it cannot be. */
  readonly ruledOut?: readonly string[];
  /** Set for an attribute that the code has just assigned or asked for, and so does not expect of its class. */
  readonly optional?: boolean;
}

type KnownPaths = readonly (readonly [path: string, knowledge: Knowledge])[];
export type StoredFlow = readonly [names: KnownPaths, chains: KnownPaths, isOverfull: boolean];

/** Each branch copies the flow, so past this many paths it knows nothing of any. */
const PATHS_MAX = 500;
const NOTHING: Knowledge = { value: null, narrowed: null, optional: true };

/** Its keys are paths: names, and chains such as `self.items[0]`. */
export class Flow {
  /** Set when control cannot reach this point. */
  ended = false;

  constructor(
    private readonly names = new Map<string, Knowledge>(),
    private readonly chains = new Map<string, Knowledge>(),
    private isOverfull = false,
  ) {}

  get hasChains(): boolean {
    return this.isOverfull || this.chains.size > 0;
  }

  get(path: string): Knowledge | undefined {
    return this.isOverfull ? NOTHING : (this.names.get(path) ?? this.chains.get(path));
  }

  learn(path: string, more: Knowledge): void {
    this.#set(path, { ...this.get(path), ...more });
  }

  /** Forgets all about a path and the chains that start with it. */
  assign(path: string, knowledge: Knowledge): void {
    for (const chain of this.chains.keys())
      if (chain.startsWith(path) && ".[".includes(chain[path.length])) this.chains.delete(chain);
    this.#set(path, knowledge);
  }

  fork(): Flow {
    return new Flow(new Map(this.names), new Map(this.chains), this.isOverfull);
  }

  toJSON(): StoredFlow {
    return [[...this.names], [...this.chains], this.isOverfull];
  }

  static from([names, chains, isOverfull]: StoredFlow): Flow {
    return new Flow(new Map(names), new Map(chains), isOverfull);
  }

  /** Returns what holds where this flow meets an earlier one. Neither may be used again. */
  meet(earlier: Flow | undefined): Flow {
    return earlier ? Flow.join([earlier, this]) : this;
  }

  /** Returns what holds where the flows meet. */
  static join(flows: readonly Flow[]): Flow {
    const [first, ...others] = flows.filter(({ ended }) => !ended);
    if (!first) return flows[0];
    for (const other of others) {
      joinMaps(first.names, other.names);
      joinMaps(first.chains, other.chains);
      first.isOverfull ||= other.isOverfull;
    }
    return first;
  }

  #set(path: string, knowledge: Knowledge): void {
    this.isOverfull ||= this.names.size + this.chains.size > PATHS_MAX;
    if (!this.isOverfull)
      (path.includes(".") || path.includes("[") ? this.chains : this.names).set(path, knowledge);
    else for (const paths of [this.names, this.chains]) paths.clear();
  }
}

function joinMaps(into: Map<string, Knowledge>, other: ReadonlyMap<string, Knowledge>): void {
  for (const [path, known] of into)
    if (known !== other.get(path)) into.set(path, either(known, other.get(path)));
  for (const [path, known] of other) if (!into.has(path)) into.set(path, either(known));
}

function either(a: Knowledge, b: Knowledge = {}): Knowledge {
  // A local that one way leaves unbound can only be used after the other.
  const agrees = a.value === undefined || b.value === undefined || isSameReference(a.value, b.value);
  const isNarrowed = a.narrowed !== undefined && b.narrowed !== undefined;
  return {
    value: agrees
      ? a.value === undefined
        ? b.value
        : a.value
      : (eitherOf([a.value ?? undefined, b.value ?? undefined]) ?? null),
    narrowed: isNarrowed ? (isSameReference(a.narrowed, b.narrowed) ? a.narrowed : null) : undefined,
    tested: a.tested || b.tested || !agrees,
    ruledOut:
      a.ruledOut === b.ruledOut
        ? a.ruledOut
        : a.ruledOut?.filter((variant, at) => b.ruledOut?.[at] === variant || b.ruledOut?.includes(variant)),
    optional: a.optional || b.optional,
  };
}

export type Outcomes = [whenTrue: Flow, whenFalse: Flow];
