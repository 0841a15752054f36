/** Which comments count as a review, and as answered. An object stands in for the forge. */
import { expect, test } from "vitest";
import { postAnswer, unansweredComments } from "../../src/runs/reviews.ts";

function forgeWith(authors) {
  const posted = [];
  return {
    feedback: {
      reviewComments: async () => authors.map((author) => ({ id: author, author, body: "Change it." })),
      mayWrite: async (author) => author === "writer",
    },
    comments: async () => posted,
    ownId: async () => 1,
    postComment: async (_, body) => posted.push({ id: posted.length, authorId: 1, body }),
  };
}

test("strangers cannot make a writer's review read as none", async () => {
  const strangers = Array.from({ length: 10 }, (_, index) => `stranger${index}`);
  expect(await unansweredComments(forgeWith(strangers), 1)).toEqual([]);
  await expect(unansweredComments(forgeWith([...strangers, "writer"]), 1)).rejects.toThrow(/may be hidden/);
});

test.each([
  [0, 0],
  [1, 1],
])("after a repair with the exit code %i, %i comments wait", async (exitCode, waiting) => {
  const forge = forgeWith(["writer"]);
  await postAnswer(forge, 1, { id: "a", comments: ["writer"], exitCode, output: "Tried." });
  expect(await unansweredComments(forge, 1)).toHaveLength(waiting);
});
