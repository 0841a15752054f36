import { RpcTarget } from "cloudflare:workers";
import type { Tables } from "./tables.ts";

/** One named JSON value in an object's `state` table. Reading it gives `initial` until something is written. */
export class StoredValue<Value> extends RpcTarget {
  constructor(
    private readonly tables: Tables,
    private readonly name: string,
    private readonly initial: Value,
  ) {
    super();
  }

  read(): Value {
    return this.tables.state<Value>(this.name) ?? this.initial;
  }

  write(value: Value): void {
    this.tables.setState(this.name, value);
  }
}

/** A stored value, whether it is in this object or in another. */
export interface ValueAccess<Value> {
  read(): Value | Promise<Value>;
  write(value: Value): void | Promise<void>;
}
