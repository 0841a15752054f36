/** The ways in which a git host's answer can be unusable, worded for the user. */
import { REMOTE_BRANCHES_MAX } from "../../limits.ts";
import { Problem } from "../../util/problem.ts";

export function notGit(what: string): Problem {
  return new Problem(502, "not_a_git_host", `${what} Set url to the address that git clone takes.`);
}

export function notGitProtocol(): Problem {
  return notGit("The host's answer is not in git's protocol.");
}

export function sha256Repository(): Problem {
  return new Problem(
    422,
    "sha256_repository",
    "The repository names its objects with SHA-256, and Branchyard reads only SHA-1 repositories. Register a SHA-1 copy of it.",
  );
}

export function tooManyBranches(): Problem {
  const count = REMOTE_BRANCHES_MAX.toLocaleString("en");
  return new Problem(
    422,
    "repository_too_large",
    `The repository has more than ${count} branches. Delete old ones.`,
  );
}

export function cutShort(): Problem {
  return new Problem(
    502,
    "truncated_answer",
    "The git host's answer was cut short, so the pack or listing is truncated and nothing of it was kept. Try again, and check any proxy in between.",
  );
}

/** The host understood the request and refused it, in the body of an HTTP 200. */
export class HostRefusal extends Problem {
  constructor(hostMessage: string) {
    super(
      502,
      "git_host_error",
      `The git host refused the request with ${JSON.stringify(hostMessage)}. Try again, or check the host.`,
    );
  }
}
