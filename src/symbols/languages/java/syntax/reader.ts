/** The state of the parser, which records a file's facts as it reads and builds no tree. */
import { hashText } from "../../../../util/hash.ts";
import { LineIndex } from "../../../extraction/line-index.ts";
import type { RepeatedName, Site, UseManner } from "../../../facts.ts";
import type { JavaCheck, JavaDeclaration, JavaTypeText, JavaUse, JavaValue } from "../model.ts";
import { JavaTokens } from "./tokens.ts";

/** The rules that stand inside expressions and statements, although they are built from them. */
export interface JavaInnerRules {
  block(reader: JavaReader): void;
  switch(reader: JavaReader, isExpression: boolean): void;
  /** Reads a class's body, and returns the name of its declaration. */
  anonymousClass(reader: JavaReader, base: JavaTypeText, at: number): string;
  /** Reads a class if one is declared here, and says whether one was. */
  localClass(reader: JavaReader, modifiers: string[]): boolean;
}

/** Where code stands. */
interface Surroundings {
  /** The name of the innermost class. It is empty outside any. */
  readonly owner: string;
  /** The name of the method or field. */
  readonly member: string;
  readonly isStatic: boolean;
  /** A value of the type that `return` must give. */
  readonly result: JavaValue;
  readonly handlers: JavaHandlers;
}

/** The exceptions that one `try` catches or one method declares. Those of a `try` are known only after its body. */
export interface JavaHandlers {
  readonly types: JavaValue[];
  readonly around?: JavaHandlers;
}

interface Local {
  readonly value: JavaValue;
  readonly owner: string;
  readonly at: number;
  /** Set for a pattern's variable, whose scope is only estimated. */
  readonly isLoose?: boolean;
}

interface Scope {
  readonly parent?: Scope;
  locals?: Map<string, Local>;
  /** Type parameters and local classes. */
  types?: Map<string, JavaTypeText>;
}

interface PendingUse {
  readonly name: string;
  readonly check: JavaCheck;
  readonly manner?: UseManner;
  readonly where: Surroundings;
  readonly at: number;
}

export class JavaReader {
  readonly tokens: JavaTokens;
  readonly declarations: JavaDeclaration[] = [];
  readonly repeats: RepeatedName[] = [];
  readonly names: number[] = [];
  /** For each lone `;` among members, a hash of the name and the head of its class. */
  readonly emptyDeclarations: number[] = [];
  where: Surroundings = { owner: "", member: "", isStatic: false, result: null, handlers: { types: [] } };
  scope: Scope = {};
  /** The index of the arrow that ends the `case` label being read, and so starts no lambda. */
  labelArrow = -1;
  readonly #pending: PendingUse[] = [];
  readonly #claims = new Map<string, number>();

  constructor(
    readonly text: string,
    readonly rules: JavaInnerRules,
  ) {
    this.tokens = new JavaTokens(new LineIndex(text));
  }

  /** Runs `read` in a new scope. */
  inScope<Result>(read: () => Result, changes?: Partial<Surroundings>): Result {
    const { scope, where } = this;
    this.scope = { parent: scope };
    if (changes) this.where = { ...where, ...changes };
    const result = read();
    this.scope = scope;
    this.where = where;
    return result;
  }

  /** Runs `read` as code of the class `owner`, in the same scope. */
  inOwner<Result>(owner: string, read: () => Result): Result {
    const { where } = this;
    this.where = { ...where, owner };
    const result = read();
    this.where = where;
    return result;
  }

  /** Binds the local whose name is the token at `at`. */
  defineLocal(at: number, value: JavaValue, isLoose?: boolean): void {
    const name = this.tokens.texts[at];
    if (name === "_") return;
    const { owner, member } = this.where;
    const earlier = this.#findLocal(name);
    if (earlier?.owner === owner && !earlier.isLoose && !isLoose) this.#repeat(name, earlier.at, at);
    this.scope.locals ??= new Map();
    this.scope.locals.set(name, { value, owner, at, isLoose });
    this.note(`${member} ${name}`);
    if (typeof value === "string") this.note(`${member} ${name} ${value}`);
  }

  /** Returns the value of a local, or `undefined` if there is none of that name. */
  local(name: string): JavaValue | undefined {
    const found = this.#findLocal(name);
    if (!found || found.owner === this.where.owner) return found?.value;
    return { is: "captured", name, on: found.value, from: found.owner };
  }

  defineType(name: string, type: JavaTypeText): void {
    this.scope.types ??= new Map();
    this.scope.types.set(name, type);
  }

  localType(name: string): JavaTypeText | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const type = scope.types?.get(name);
      if (type) return type;
    }
    return undefined;
  }

  /** Records something that the class may have only once. `key` tells such things apart. */
  claim(key: string, name: string, at: number): void {
    const full = `${this.where.owner} ${key}`;
    const earlier = this.#claims.get(full);
    if (earlier === undefined) this.#claims.set(full, at);
    else this.#repeat(name, earlier, at);
    this.note(name);
  }

  isClaimed(key: string): boolean {
    return this.#claims.has(`${this.where.owner} ${key}`);
  }

  /** Records something in a body that other lines depend on, so that its coming and going is noticed. */
  note(text: string): void {
    this.names.push(hashText(text));
  }

  /** Returns the fields that every declaration has. Its name is the token at `at`, and it ends here. */
  describe(name: string, at: number, first: number): JavaDeclaration {
    const { tokens } = this;
    const digest = hashText(this.text, tokens.offsetOf(first), tokens.offsetOf(tokens.at - 1) + 1);
    return { name, line: tokens.lineOf(at), digest };
  }

  /** Records a check of the code at the token `at`. */
  use(name: string, at: number, check: JavaCheck, manner?: UseManner): void {
    this.#pending.push({ name, check, manner, where: this.where, at });
  }

  /** Runs `read`, and returns the code in it that may throw an exception. */
  throwingIn(read: () => void): JavaCheck[] {
    const first = this.#pending.length;
    read();
    return this.#pending.slice(first).flatMap(({ check }) => (mayThrow(check) ? [check] : []));
  }

  uses(): JavaUse[] {
    const uses = new Map<string, JavaUse & { sites: Site[] }>();
    for (const { name, check: bare, manner, where, at } of this.#pending) {
      const check = {
        ...bare,
        handles: mayThrow(bare) ? handledBy(where.handlers) : undefined,
        in: where.owner || undefined,
        static:
          (where.isStatic && (bare.is === "call" || bare.is === "name") && !("on" in bare)) || undefined,
      };
      const key = JSON.stringify(check);
      const use = uses.get(key) ?? { name, ...manner, check, sites: [] as Site[] };
      uses.set(key, use);
      const site = this.tokens.lines.siteAt(this.tokens.offsetOf(at));
      if (use.sites.at(-1) !== site) use.sites.push(site);
    }
    return [...uses.values()];
  }

  #findLocal(name: string): Local | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const local = scope.locals?.get(name);
      if (local) return local;
    }
    return undefined;
  }

  #repeat(name: string, first: number, second: number): void {
    this.repeats.push({ name, lines: [this.tokens.lineOf(first), this.tokens.lineOf(second)] });
  }
}

function mayThrow({ is }: JavaCheck): boolean {
  return is === "call" || is === "new" || is === "throw";
}

function handledBy({ types, around }: JavaHandlers): JavaValue[] | undefined {
  const all = [...types, ...((around && handledBy(around)) ?? [])];
  return all.length > 0 ? all : undefined;
}
