/** The background service of one repository, which hooks and `branchyard mcp` share. It ends by itself when idle. */

import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { ProblemError } from "../../client/generated/index.js";
import { withWorktrees } from "../worktrees/annotate.ts";
import { EditJudge } from "../worktrees/judge-edit.ts";
import { placesOf } from "./client.js";

const IDLE_SECONDS = 900;

export type Question =
  | { readonly kind: "stop" }
  | { readonly kind: "edit"; readonly root: string; readonly file: string; readonly text: string }
  /** `input` is that of the MCP tool. */
  | { readonly kind: "who_touches" | "get_report" | "preview_merge"; readonly input: never };

export async function serveInBackground(commonDir: string): Promise<void> {
  const places = placesOf(commonDir);
  process.on("exit", () => {
    for (const file of [places.socket, places.lock]) rmSync(file, { force: true });
  });
  const idleMs = 1000 * (Number(process.env.BRANCHYARD_IDLE_SECONDS) || IDLE_SECONDS);
  let open = 0;
  const idle = setTimeout(() => (open > 0 ? idle.refresh() : process.exit()), idleMs);

  const opening = import("../worktrees/live-repository.ts").then(async ({ openLive }) => {
    const live = await openLive(commonDir, {}, () => {});
    return { live, judge: new EditJudge(live) };
  });
  // A repository that cannot be opened may be mended, so the service only lives to tell those who are waiting.
  const hasFailed = opening.then(
    () => false,
    () => true,
  );

  const answer = async (question: Question): Promise<unknown> => {
    if (question.kind === "stop") return { pid: process.pid };
    const { live, judge } = await opening;
    const { client, repository, view } = live;
    switch (question.kind) {
      case "edit":
        return judge.judge(question.root, question.file, question.text);
      case "preview_merge":
        return client.previewMerge(repository, question.input);
      case "get_report":
        return withWorktrees(await client.getReport(repository, question.input), view.worktrees.states);
      case "who_touches":
        return withWorktrees(await client.getTouches(repository, question.input), view.worktrees.states);
    }
  };

  const serve = async (socket: Socket): Promise<void> => {
    const question: Question = JSON.parse(await text(socket.iterator({ destroyOnReturn: false })));
    const reply = await answer(question).then(
      (result) => ({ answer: result }),
      (error) => ({ failure: error instanceof ProblemError ? error.detail : error.message }),
    );
    await once(socket.end(JSON.stringify(reply)), "close");
    if (question.kind === "stop" || ((await hasFailed) && open === 1)) process.exit();
  };

  rmSync(places.socket, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    open++;
    // A hook that has lost patience is gone before its answer.
    serve(socket.on("error", () => {}))
      .catch(() => socket.destroy())
      .finally(() => {
        open--;
        idle.refresh();
      });
  });
  await once(server.listen(places.socket), "listening");
}
