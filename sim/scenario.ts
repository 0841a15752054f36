/** What a seed's repository and settings look like, and how rough a time it gets. */
import type { Random } from "../bench/oracle/random.ts";
import type { Changes } from "./outside/history.ts";

export const REPOSITORY = "acme/shop";
export const HOSTS = { git: "git.test", forge: "forge.test", chat: "chat.test" };
export const FORGE_SECRET = "simulated-forge-secret";
export const AGENT = { id: "scout", branch: "agents/scout" };
export const CHECKS = ["lint", "test"];
/** Cards, the base and people all change it, which is where conflicts come from. */
export const SHARED_FILE = "notes.txt";
export const LEASE_SECONDS = 90;
export const GRACE_SECONDS = 40;
export const HEARTBEAT_SECONDS = 300;

export interface Member {
  readonly number: string;
  readonly gated: boolean;
  readonly dependsOn?: string;
}

export interface Phase {
  readonly number: string;
  readonly members: readonly Member[];
  readonly parallel: number;
}

export interface Scenario {
  readonly phases: readonly Phase[];
  readonly forge: "none" | "github" | "gitea";
  /** Where CI reports. With `forge`, `checks.required` may be empty. */
  readonly ci: "none" | "posted" | "forge";
  readonly required: readonly string[];
  readonly boardBranch: string;
  readonly chatTargets: number;
  readonly heartbeat: boolean;
  readonly compaction: boolean;
  readonly hostFilters: boolean;
  readonly stormMs: number;
  /** These are chances in a hundred: of a fault at a kind of effect, and of a run or a check that goes badly. */
  readonly faultPercent: number;
  readonly badWorkPercent: number;
  /** Passes are often replaced as they write, and those writes come long after their successors'. */
  readonly stragglers: boolean;
  /** How many things people do unasked, and how many outages there are. */
  readonly meddlings: number;
  readonly outages: number;
  /** Settings that a story adds. */
  readonly settings?: object;
}

export function drawScenario(random: Random): Scenario {
  const phase = (number: number, size: number): Phase => ({
    number: String(number),
    parallel: random.percent(30) ? 2 : 1,
    members: Array.from({ length: size }, (_, index) => ({
      number: String(number + 1 + index),
      gated: random.percent(15),
      dependsOn: index > 0 && random.percent(20) ? String(number + index) : undefined,
    })),
  });
  const forge = random.pick(["none", "github", "gitea"] as const);
  const ci = random.pick(forge === "none" ? (["none", "posted"] as const) : (["forge"] as const));
  return {
    phases: random.percent(15) ? [phase(10, 1), phase(20, 1)] : [phase(10, random.pick([1, 1, 2, 2, 3]))],
    forge,
    ci,
    required: ci === "posted" || (ci === "forge" && random.percent(50)) ? CHECKS : [],
    boardBranch: random.pick(["main", "main", "board"]),
    chatTargets: random.pick([1, 1, 2]),
    heartbeat: random.percent(20),
    compaction: random.percent(20),
    hostFilters: random.percent(50),
    stormMs: random.between(2, 6) * 60_000,
    faultPercent: random.pick([2, 5, 10, 20]),
    badWorkPercent: random.pick([0, 20, 50]),
    stragglers: random.percent(15),
    meddlings: random.pick([0, 2, 5, 10]),
    outages: random.pick([0, 0, 1, 2]),
  };
}

export function settingsOf(scenario: Scenario): object {
  const { forge, required, boardBranch, chatTargets, heartbeat, compaction } = scenario;
  return {
    url: `https://${HOSTS.git}/${REPOSITORY}.git`,
    token: "simulated-git-token",
    forge: forge === "none" ? {} : { kind: forge, api: `https://${HOSTS.forge}`, secret: FORGE_SECRET },
    board: { branch: boardBranch },
    checks: { required, graceSeconds: GRACE_SECONDS, timeoutSeconds: 240 },
    runs: { leaseSeconds: LEASE_SECONDS },
    chat: Array.from({ length: chatTargets }, (_, index) => ({
      kind: "webhook",
      url: `https://${HOSTS.chat}/${index}`,
    })),
    heartbeat: { enabled: heartbeat, intervalSeconds: HEARTBEAT_SECONDS },
    ...(compaction && {
      compaction: { branches: ["agents/*"], trigger: "every_n_commits", n: 4, keepRecent: 1 },
    }),
    ...scenario.settings,
  };
}

export function firstFiles({ phases }: Scenario): Changes {
  const files: Record<string, string> = { [SHARED_FILE]: "first\n" };
  for (const { number, members, parallel } of phases) {
    const list = members.map((member) => `- ${member.number}\n`).join("");
    files[`tasks/in-progress/${number}-card.md`] =
      `# ${number} — Phase\n\n**Status:** In Progress\n**Type:** Phase\n**Parallel:** ${parallel}\n\n## Cards\n\n${list}`;
    for (const { number, gated, dependsOn } of members) {
      const fields = `${gated ? "**Plan:** required\n" : ""}${dependsOn ? `**Depends on:** ${dependsOn}\n` : ""}`;
      files[`tasks/to-do/${number}-card.md`] = `# ${number} — Card\n\n**Status:** To Do\n${fields}`;
    }
  }
  return files;
}

export function phaseBranch(number: string): string {
  return `phase/${number}-card`;
}

export function taskBranch(number: string): string {
  return `task/${number}-card`;
}
