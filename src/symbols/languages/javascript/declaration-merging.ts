/** Which definitions of one name may stand together, following TypeScript's rules for declaration merging. */
import { CONSTANT } from "../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../extraction/fragment.ts";

const VALUE = 1;
const VAR = 2;
const CLASS = 4;
const INTERFACE = 8;
const TYPE = 16;
const ENUM = 32;
const IMPORT = 64;
// Members have scopes of their own, so they can reuse the bits above.
const GETTER = 2;
const SETTER = 4;

export const CLAIMS = {
  /** `let`, and a function with a body. */
  value: { is: VALUE, excludes: VALUE | VAR | ENUM },
  constant: { is: VALUE | CONSTANT, excludes: VALUE | VAR | ENUM },
  /** `var`, and a parameter. */
  var: { is: VAR, excludes: VALUE | ENUM },
  class: { is: VALUE | CLASS, excludes: VALUE | VAR | ENUM | TYPE },
  interface: { is: INTERFACE, excludes: TYPE | ENUM },
  type: { is: TYPE, excludes: TYPE | INTERFACE | CLASS | ENUM },
  enum: { is: ENUM, excludes: VALUE | VAR | TYPE | INTERFACE },
  import: { is: VALUE | IMPORT, excludes: VALUE | VAR | ENUM | IMPORT },
  typeImport: { is: TYPE | IMPORT, excludes: TYPE | INTERFACE | CLASS | ENUM | IMPORT },

  member: { is: VALUE, excludes: VALUE | GETTER | SETTER },
  get: { is: GETTER, excludes: VALUE | GETTER },
  set: { is: SETTER, excludes: VALUE | SETTER },
} as const satisfies Record<string, NameClaim>;
