import { Problem } from "../../util/problem.ts";

export function notGit(what: string): Problem {
  return new Problem(502, "not_a_git_host", `${what} Set url to the address that git clone takes.`);
}

export function cutShort(): Problem {
  return new Problem(
    502,
    "truncated_answer",
    "The git host's answer was cut short, so the pack or listing is truncated and nothing of it was kept. Try again, and check any proxy in between.",
  );
}

/** The host understood the request and said no, inside an HTTP 200. */
export class HostRefusal extends Problem {
  constructor(words: string) {
    super(
      502,
      "git_host_error",
      `The git host refused the request with ${JSON.stringify(words)}. Try again, or check the host.`,
    );
  }
}
