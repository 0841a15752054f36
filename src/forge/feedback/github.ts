import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import type { FeedbackApi } from "./feedback.ts";
export class GitHubFeedback implements FeedbackApi {
  constructor(private readonly http: ForgeHttp) {}

  async log(_sha: Oid, { url = "", service }: Check): Promise<string | undefined> {
    const job = /\/job\/(\d+)/.exec(url)?.[1];
    return job && !service ? this.http.logEnd(`/actions/jobs/${job}/logs`) : undefined;
  }
}
