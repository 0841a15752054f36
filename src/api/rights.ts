/** What each kind of caller may do with a repository. */

import { registryObject } from "../../durable/registry.ts";
import { readSettings } from "../../durable/repository.ts";
import type { Scope } from "../auth/tokens.ts";
import { SCOPES } from "../auth/tokens.ts";
import type { Person } from "../forge/sign-in.ts";
import { signInForge } from "../forge/sign-in.ts";
import { matchesAny } from "../git/glob.ts";
import { currentRequest } from "../util/log.ts";
import { isProblem, keepProblem, Problem } from "../util/problem.ts";
import type { Env } from "./env.ts";
import type { Caller } from "./route.ts";

/** A page makes several calls, and the forge is asked once for all of them. A stream outlasts this, and asks again. */
const FORGE_ANSWER_MS = 5000;
const ASKED_AT_ONCE = 10;

const forgeAnswers = new WeakMap<
  object,
  Map<string, { untilMs: number; scope: Promise<Scope | undefined> }>
>();

/** Returns `undefined` if the caller may not see the repository. */
export async function scopeOn(env: Env, caller: Caller, repository: string): Promise<Scope | undefined> {
  if (caller === "admin") return "write";
  if ("repository" in caller) return caller.repository === repository ? caller.scope : undefined;
  if ("repositories" in caller) return matchesAny(caller.repositories, repository) ? caller.scope : undefined;
  const request = currentRequest.getStore() ?? {};
  const answers = forgeAnswers.get(request) ?? new Map();
  forgeAnswers.set(request, answers);
  if (!(answers.get(repository)?.untilMs > Date.now()))
    answers.set(repository, {
      untilMs: Date.now() + FORGE_ANSWER_MS,
      scope: scopeOfPerson(env, caller, repository),
    });
  return answers.get(repository).scope;
}

async function scopeOfPerson(env: Env, person: Person, repository: string): Promise<Scope | undefined> {
  const settings = await readSettings(env, repository).catch(keepProblem);
  const forge = signInForge(env);
  return forge && !isProblem(settings) ? forge.scopeOn(person, settings.shown.url) : undefined;
}

/** Lists the first `count` repositories after `after` that the caller may see, by name. */
export async function repositoriesOf(
  env: Env,
  caller: Caller,
  after: string,
  count: number,
): Promise<string[]> {
  const registry = registryObject(env);
  if (caller === "admin") return registry.list(after, count);
  if ("repository" in caller) return caller.repository > after ? [caller.repository] : [];
  if ("repositories" in caller) return registry.list(after, count, caller.repositories);
  const seen: string[] = [];
  for (let last: string | undefined = after; last !== undefined && seen.length < count; ) {
    const names: string[] = await registry.list(last, ASKED_AT_ONCE);
    const scopes = await Promise.all(names.map((name) => scopeOn(env, caller, name)));
    seen.push(...names.filter((_, index) => scopes[index]));
    last = names[ASKED_AT_ONCE - 1];
  }
  return seen.slice(0, count);
}

/** Refuses a caller whose scope is lower than the one that is needed. */
export function requireScope(caller: Caller, scope: Scope | undefined, needed: Scope): void {
  if (caller === "admin" || (scope && SCOPES.indexOf(scope) >= SCOPES.indexOf(needed))) return;
  throw new Problem(403, "forbidden", refusalOf(caller, scope, needed));
}

function refusalOf(caller: Exclude<Caller, "admin">, scope: Scope | undefined, needed: Scope): string {
  if ("accessToken" in caller)
    return scope
      ? `The forge lets ${caller.name} only read this repository. Ask its owner for write access.`
      : `There is no such repository that the forge lets ${caller.name} work on. Ask its owner for access.`;
  if (scope) return `This token's scope is ${scope}. Ask the admin for one with the scope ${needed}.`;
  const names = "repository" in caller ? caller.repository : caller.repositories.join(", ");
  return `This token is good for ${names} alone. Ask the admin for another.`;
}
