import { FactRecorder } from "../extraction/fact-recorder.ts";
import type { Fragment, NameClaim } from "../extraction/fragment.ts";

/** Records only what an outline has. It suits an extractor that keeps track of its locals by itself. */
export class OutlineRecorder extends FactRecorder {
  override useReference(): void {}

  override define(name: string, offset: number, claim: NameClaim, scope = this.scope): void {
    // A name that may repeat in an inner scope can give an outline nothing.
    if (scope === this.top || claim.is) super.define(name, offset, claim, scope);
  }

  override finish(): Fragment {
    return { ...super.finish(), names: [] };
  }
}
