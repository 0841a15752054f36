/** The part that GitHub and Gitea share. */

import { z } from "zod";
import type { ForgeHttp } from "../http.ts";
import { ifRefused } from "../refusals.ts";
import type { ForgeIssue } from "./feedback.ts";

const Issue = z.object({
  title: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});

export abstract class GitHubStyleFeedback {
  constructor(protected readonly http: ForgeHttp) {}

  mayWrite(login: string): Promise<boolean> {
    return mayWrite(this.http, login);
  }

  async issue(number: number): Promise<ForgeIssue | undefined> {
    const issue = await this.http.get(`/issues/${number}`, Issue).catch(ifRefused(404, 410));
    return issue && !issue.pull_request ? { title: issue.title, body: issue.body ?? "" } : undefined;
  }
}

/** Throws if the forge will not tell. Gitea tells only an admin of the repository. */
export async function mayWrite(http: ForgeHttp, login: string): Promise<boolean> {
  const path = `/collaborators/${encodeURIComponent(login)}/permission`;
  const rights = await http.get(path, z.object({ permission: z.string() })).catch(ifRefused(404));
  return ["write", "admin", "owner"].includes(rights?.permission ?? "");
}
