import { FactRecorder } from "../extraction/fact-recorder.ts";
import type { Fragment, NameClaim } from "../extraction/fragment.ts";
import type { UseManner } from "../facts.ts";
import type { Reference } from "../reference.ts";

/** Records only what an outline has. It suits an extractor that keeps track of its locals by itself. */
export class OutlineRecorder extends FactRecorder {
  /** Keeps the claims to implement a type, since those depend on all the members of a class. */
  override useReference(reference: Reference, offset: number, manner?: UseManner): void {
    if (manner?.implementer) super.useReference(reference, offset, manner);
  }

  override define(name: string, offset: number, claim: NameClaim, scope = this.scope): void {
    // A name that may repeat in an inner scope can give an outline nothing.
    if (scope === this.top || claim.is) super.define(name, offset, claim, scope);
  }

  override finish(): Fragment {
    return { ...super.finish(), names: [] };
  }
}
