import { ForgeRefusal } from "./http.ts";

/** For `promise.catch`: gives `undefined` for a refusal with one of these statuses, and throws any other error again. */
export function ifRefused(...httpStatuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ForgeRefusal && httpStatuses.includes(error.httpStatus)) return undefined;
    throw error;
  };
}
