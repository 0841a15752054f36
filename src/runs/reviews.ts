/** Which review comments still wait for an agent, and how its answer is posted. The forge is the record of both. */

import { oneLine } from "../board/names.ts";
import type { ReviewComment } from "../forge/feedback/feedback.ts";
import type { PullComment } from "../forge/forge.ts";
import { DELETED_USER } from "../forge/forge.ts";
import type { ForgeClient } from "../forge/kinds/index.ts";
import { groupBy } from "../util/collections.ts";
import { fenced, paragraphs } from "../util/markdown.ts";
import { Problem } from "../util/problem.ts";
import { codeSpan } from "../util/wording.ts";
import type { BranchRepair, CardRun } from "./run.ts";

const OWN_MARK = "<!-- branchyard";
const ANSWER_MARK = /^<!-- branchyard answer (\w+)((?: \w+)*) -->/;
const AUTHORS_MAX = 10;

/**
 * Returns the unresolved comments of people who may write, less those that an agent has answered. A remark in the
 * conversation counts only once an agent has spoken there, since before that it may be about anything.
 */
export async function unansweredComments(forge: ForgeClient, pull: number): Promise<ReviewComment[]> {
  const [reviews, conversation] = [await forge.feedback.reviewComments(pull), await forge.comments(pull)];
  const answers = await answersIn(forge, conversation);
  const answered = new Set(answers.flatMap(({ body }) => ANSWER_MARK.exec(body)?.[2].split(" ") ?? []));
  const firstAnswer = answers.find(({ body }) => ANSWER_MARK.exec(body)?.[2]);
  const replies = conversation
    .filter(({ id }) => firstAnswer && id > firstAnswer.id)
    .map(
      ({ id, author = DELETED_USER, authorId, body }): ReviewComment => ({
        id: `c${id}`,
        author,
        authorId,
        body,
      }),
    );
  const open = [...new Map([...replies, ...reviews].map((comment) => [comment.id, comment])).values()].filter(
    ({ id, body }) => body.trim() && !answered.has(id) && !body.startsWith(OWN_MARK),
  );
  const writers = new Set<string>();
  const authors = [...groupBy(open, ({ author }) => author)];
  for (const [author, [{ authorId }]] of authors.slice(0, AUTHORS_MAX))
    if (await forge.feedback.mayWrite(author, authorId)) writers.add(author);
  if (writers.size === 0 && authors.length > AUTHORS_MAX)
    throw new Problem(
      422,
      "too_many_reviewers",
      `Over ${AUTHORS_MAX} people who may not write have open comments on pull request ${pull}, so a review may be hidden among them. Resolve or delete theirs.`,
    );
  return open.filter(({ author }) => writers.has(author));
}

/** Posts a repair's report on its pull request, unless it is there already. It is set as code, where it can mention nobody. */
export async function postAnswer(
  forge: ForgeClient,
  pull: number,
  { id, repair, comments = [], output, exitCode }: CardRun | BranchRepair,
  warnings: readonly string[] = [],
): Promise<void> {
  const answers = await answersIn(forge, await forge.comments(pull));
  if (answers.some(({ body }) => ANSWER_MARK.exec(body)?.[1] === id)) return;
  const body = paragraphs(
    `${OWN_MARK} answer ${[id, ...(exitCode === 0 ? comments : [])].join(" ")} -->`,
    `An agent made repair ${repair?.attempt ?? 1}, for the cause "${repair?.cause ?? "review"}"${exitCode === 0 ? "" : ", which failed"}, and reports:`,
    fenced(output || "It reported nothing."),
    ...warnings.map((warning) => `**Look at this:** ${codeSpan(oneLine(warning))}`),
  );
  await forge.postComment(pull, body);
}

/** Anybody can copy the mark, so it counts only under the token's own name. */
async function answersIn(forge: ForgeClient, conversation: readonly PullComment[]): Promise<PullComment[]> {
  const marked = conversation.filter(({ body }) => ANSWER_MARK.test(body));
  const ownId = marked.length > 0 ? await forge.ownId() : undefined;
  return marked.filter(({ authorId }) => authorId === ownId);
}
