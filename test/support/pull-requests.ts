/** A real repository whose branches each have an open pull request on a stand-in for a forge. */
import { createHmac } from "node:crypto";
import { onTestFinished } from "vitest";
import { startForge } from "./forge.ts";
import { TestRepository } from "./repository.ts";
import { succeeded } from "./service.ts";

/** `branches` is as for `TestRepository.of`. The pull requests are numbered in its order. */
export async function openShop(service, kind, branches, settings = {}) {
  const forge = await startForge(kind);
  const repository = TestRepository.of({ main: { "README.md": "A shop.\n" }, ...branches });
  const sha = (name) => repository.sha(name);
  forge.pulls = Object.keys(branches)
    .filter((name) => name !== "main")
    .map((head, index) => ({
      number: index + 1,
      head,
      base: "main",
      state: "open",
      sha: sha(head),
      title: `About ${head}`,
    }));
  const remote = await repository.registerWith(service, { ...forge.settings, ...settings });
  onTestFinished(() => service.delete(remote.path));
  const pull = (name) => forge.pulls.find(({ head }) => head === name);
  return {
    ...{ forge, repository, remote, sha, pull },
    push(name, files) {
      Object.assign(pull(name) ?? {}, { sha: repository.commit(name, files) });
    },
    async webhook(event) {
      const body = JSON.stringify(event);
      const signature = createHmac("sha256", forge.settings.forge.secret).update(body).digest("hex");
      const headers = { "X-Hub-Signature-256": `sha256=${signature}` };
      succeeded(
        await service.request("POST", `${remote.path}/forge/webhook`, { body, headers, token: null }),
      );
    },
  };
}
