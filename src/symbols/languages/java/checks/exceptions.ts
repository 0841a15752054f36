/** Tells which checked exceptions are neither caught nor declared. */
import type { JavaMember, JavaType } from "../lookup/classes.ts";
import type { JavaTypes } from "../lookup/types.ts";
import { lastName } from "../model.ts";

/** Returns an exception that a method declares, that is sure to be checked, and that none of `handlers` may cover. */
export function unhandled(
  types: JavaTypes,
  method: JavaMember,
  handlers: readonly (JavaType | undefined)[],
): JavaType | undefined {
  if (handlers.some((handler) => !handler || handler.bound)) return undefined;
  const thrown = (method.throws ?? []).map((text) => types.inMember(method, undefined, text));
  return thrown.find((type) => {
    if (!type?.declared) return false;
    const { classes, outside, isBlind } = types.lineage(type.declared);
    const names = classes.map(({ qualified }) => qualified);
    const isChecked = !names.includes("java.lang.RuntimeException") && !names.includes("java.lang.Error");
    const isHandled = handlers.some((handler) =>
      names.some((name) => lastName(name) === lastName(handler?.name ?? "")),
    );
    return isChecked && !isHandled && !isBlind && outside.length === 0;
  });
}
