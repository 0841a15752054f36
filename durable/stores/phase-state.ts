import type { PullDraft } from "../../src/features/phase/ports.ts";
import type { PhaseMemory } from "../../src/features/phase/status.ts";
import type { PhaseView } from "../../src/features/phase/view.ts";
import type { Oid } from "../../src/git/object.ts";
import { migrate, schemaVersion } from "./migrate.ts";
import { PHASE_MIGRATIONS } from "./migrations.ts";

export interface PhaseName {
  readonly repository: string;
  readonly phase: string;
}

/** If all of this is lost, the phase carries on from git. The keys are stored, so they must not be renamed. */
interface StoredPhase extends PhaseMemory {
  /** Set once the phase has taken a step or left the idle state. */
  readonly name?: PhaseName;
  /** The fencing number of the last pass that wrote. */
  readonly fence: number;
  /** How many entries of the phase's log have been copied to the event log. */
  readonly told: number;
  /** Where the phase's branch was last seen, which shows that it has landed even after it is deleted. */
  readonly lastTip?: Oid;
  readonly pullDraft?: PullDraft;
  /** The failure that last kept a pass from its step. */
  readonly trouble?: NonNullable<PhaseView["trouble"]> & { readonly sinceMs: number };
}

const INITIAL: StoredPhase = { fence: 0, told: 0 };

/** What a phase remembers between passes. Any request can name any phase, so no table exists until the first change. */
export class PhaseStateStore {
  #current = INITIAL;

  constructor(private readonly storage: DurableObjectStorage) {
    if (schemaVersion(storage) === 0) return;
    migrate(storage, PHASE_MIGRATIONS);
    this.#current = JSON.parse(storage.sql.exec<{ json: string }>("SELECT json FROM state").one().json);
  }

  get current(): StoredPhase {
    return this.#current;
  }

  /** Writes only if something changes. */
  update(changes: Partial<StoredPhase>): void {
    const json = JSON.stringify({ ...this.#current, ...changes });
    if (json === JSON.stringify(this.#current)) return;
    migrate(this.storage, PHASE_MIGRATIONS);
    this.storage.sql.exec("INSERT OR REPLACE INTO state VALUES (1, ?)", json);
    this.#current = JSON.parse(json);
  }

  erase(): Promise<void> {
    this.#current = INITIAL;
    return this.storage.deleteAll();
  }
}
