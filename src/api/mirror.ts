/** Puts questions to a repository's mirror. */
import { unwrap } from "../outcome.ts";
import type { Answer, Question, Source } from "../portfolio/question.ts";
import { Problem } from "../problem.ts";
import { HIDDEN } from "../settings/fields.ts";
import { askForge } from "./forge.ts";
import { type Context, repositoryObject } from "./route.ts";

/** A shorter secret would match ordinary words, and hiding those would give it away. */
const SCRUBBED_CHARACTERS_MIN = 6;

export async function askMirror(
  context: Context,
  question: Question,
  waitMs: number,
): Promise<Exclude<Answer, { state: "failed" }>> {
  const settings = unwrap<Source>(await repositoryObject(context).source());
  const pulls =
    question.kind === "preview" ? undefined : await askForge(context, settings, (forge) => forge.openPulls());
  const source = { ...settings, pulls: pulls && ("value" in pulls ? pulls.value : pulls.problem.detail) };
  const answer: Answer = await context.env.MIRROR.getByName(source.repository).ask(source, question, waitMs);
  if (answer.state !== "failed") return answer;
  throw Problem.from({ ...answer.problem, detail: scrub(answer.problem.detail, source) });
}

/** An error may quote the git host, and a host may quote what it was sent. */
function scrub(detail: string, { token = "", url }: Source): string {
  const { username, password } = new URL(url);
  return [token, password || username]
    .filter((secret) => secret.length >= SCRUBBED_CHARACTERS_MIN)
    .reduce((text, secret) => text.replaceAll(secret, HIDDEN), detail);
}
