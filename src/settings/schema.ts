/** A repository's settings: every key, its default, and the rules between keys. */

import { z } from "zod";
import { CHAT_KINDS } from "../chat/kinds/index.ts";
import { FORGE_KINDS } from "../forge/kinds/index.ts";
import { BranchName } from "../git/branch-name.ts";
import {
  HEARTBEAT_INTERVAL_SECONDS_MIN,
  REPAIR_ATTEMPTS_MAX,
  TRAIN_BRANCHES_MAX,
  TRAIN_RETRIES_MAX,
} from "../limits.ts";
import { chooseModel, PROVIDERS } from "../model/choice.ts";
import {
  ApiUrl,
  AppKey,
  ChatUrl,
  Cron,
  Folder,
  GitUrl,
  HIDDEN,
  listOf,
  Name,
  QuietHours,
  secret,
  section,
  TimeZone,
} from "./fields.ts";

export const INVALID_SETTINGS = "invalid_settings";

const Seconds = z.int().min(1);
const Dollars = z.number().min(0);

const ForgeKind = z.enum(FORGE_KINDS);

const Branches = section({
  include: listOf(Name)
    .default(["**"])
    .describe(
      "Patterns of the branches to compare. `*` stays within one part of a name, and `**` crosses slashes",
    ),
  exclude: listOf(Name)
    .default([])
    .describe("Patterns of the branches to leave out, as `config/**` is where `compaction` is set"),
});

const Forge = section({
  kind: ForgeKind.optional().describe(
    "Which API the host speaks. Default: from the host's name, else `none`",
  ),
  api: ApiUrl.optional().describe("The API's address. Default: the usual one for the kind and the host"),
  comments: z
    .boolean()
    .optional()
    .describe("Keep a comment on each pull request that lists its conflicts. Default: `false`"),
  secret: secret("What the forge's webhook is signed with"),
  appId: Name.optional().describe(
    "The id or client id of a GitHub App, which then takes the place of `token`",
  ),
  appKey: AppKey.optional().describe(
    `That app's private key, as GitHub issued it. Reads back as \`${HIDDEN}\``,
  ),
});

const Board = section({
  branch: BranchName.optional().describe(
    "The branch that holds the cards, which the portfolio leaves out. Default: the base",
  ),
  dir: Folder.default("tasks").describe(
    "The cards' folder. `.task-manager/tasks` serves for `tasks` where only that exists",
  ),
  actors: listOf(Name)
    .default([])
    .describe("Advance only the phases that these people hold. Empty means all"),
});

const Checks = section({
  required: listOf(Name).default([]).describe("The names of the checks that must pass"),
  graceSeconds: z.int().min(0).default(120).describe("How long checks have to register"),
  timeoutSeconds: Seconds.default(7200).describe("How long checks have to finish"),
  allowNone: z
    .boolean()
    .default(false)
    .describe("Merge a card that has no check, even though the base has some"),
});

const Guard = section({
  enabled: z
    .boolean()
    .default(false)
    .describe("Keep the status `branchyard/merge` on each open pull request"),
});

const Trains = section({
  maxBranches: z.int().min(1).max(TRAIN_BRANCHES_MAX).default(16).describe("The most branches in one train"),
  label: Name.nullable()
    .default(null)
    .describe("Someone who may merge queues a pull request by putting this label on it"),
  land: z
    .enum(["person", "auto"])
    .default("person")
    .describe("Whether a train that is ready waits for a person, or is landed at once"),
  method: z
    .enum(["merge", "squash"])
    .default("merge")
    .describe("Whether the base gains a merge or one squashed commit for each member"),
  retries: z
    .int()
    .min(0)
    .max(TRAIN_RETRIES_MAX)
    .default(0)
    .describe("How often a red train is tested again before anyone is blamed"),
});

const Runs = section({
  leaseSeconds: Seconds.default(120).describe("How long a runner may stay silent"),
  timeoutSeconds: Seconds.nullable()
    .default(null)
    .describe("How long a run may last before it ends as a failure"),
  maxDayUsd: Dollars.nullable()
    .default(null)
    .describe("No run starts once the runs of a day, by UTC, have cost this many US dollars"),
});

export const REPAIR_CAUSES = ["checks", "conflict", "review", "failure"] as const;

const Repair = section({
  attempts: z
    .int()
    .min(0)
    .max(REPAIR_ATTEMPTS_MAX)
    .default(0)
    .describe("How often a card or a branch goes back to an agent before a person is told"),
  on: listOf(z.enum(REPAIR_CAUSES))
    .default([...REPAIR_CAUSES])
    .describe("The causes for which it does"),
  maxUsd: Dollars.nullable()
    .default(null)
    .describe("No further repair starts once those of a card or a branch have cost this much"),
  branches: listOf(Name).default([]).describe("Patterns of the other branches that are repaired unasked"),
});

const ChatTarget = section({
  kind: z.enum(CHAT_KINDS).describe("The chat service"),
  url: ChatUrl.describe(
    `Where messages are posted. Reads back as \`${HIDDEN}\` and a tag that tells the targets apart`,
  ),
  events: z
    .array(z.literal("conflict"))
    .max(1)
    .optional()
    .describe('`["conflict"]` also tells it when two branches newly collide'),
  secret: secret("An ntfy access token, or the `whsec_` key that signs a webhook"),
});

const Heartbeat = section({
  enabled: z.boolean().default(false).describe("Whether the heartbeat runs"),
  intervalSeconds: z
    .int()
    .min(HEARTBEAT_INTERVAL_SECONDS_MIN)
    .default(1800)
    .describe("The time from one turn to the next"),
  cron: Cron.nullable()
    .default(null)
    .describe("Five fields, in place of the interval, such as `0 9 * * MON-FRI`"),
  maxFindings: z.int().min(1).default(3).describe("How many lines one turn may say"),
  quietHours: QuietHours.optional().describe("When it takes no turn, such as `22:00-07:00`"),
  timezone: TimeZone.default("UTC").describe("The IANA time zone of `cron` and `quietHours`"),
  model: Name.nullable()
    .default(null)
    .describe("Another model than `model.name`, as `name` or `provider/name`"),
});

const Model = section({
  provider: z.enum(PROVIDERS).describe("Which API the model is asked through"),
  baseUrl: ApiUrl.optional().describe("The API's address, which `openai-compatible` needs"),
  apiKey: secret("The provider's key"),
  name: Name.describe("The model's name, as the provider has it"),
  maxOutputTokens: z
    .int()
    .min(1)
    .optional()
    .describe(
      "The most tokens in one step, hidden reasoning included. Default: 2,048, then 25,000 if that runs out",
    ),
  usdPerMillionInput: Dollars.optional().describe("The price of a million input tokens, in US dollars"),
  usdPerMillionOutput: Dollars.optional().describe("The price of a million output tokens, in US dollars"),
}).refine(({ provider, baseUrl }) => provider !== "openai-compatible" || baseUrl !== undefined, {
  path: ["baseUrl"],
  error: "is required for an openai-compatible provider",
});

const Budget = section({
  maxDayUsd: Dollars.describe(
    "The most US dollars to spend in a day, by UTC. It needs both prices in `model`",
  ),
});

const Compaction = section({
  branches: listOf(Name).default([]).describe("Patterns of the branches whose history may be rewritten"),
  trigger: z
    .enum(["every_n_commits", "every_t_seconds", "on_flush"])
    .optional()
    .describe(
      "What makes a checkpoint due. Default: that of `workflow.yaml` on the nearest `config/**` ancestor",
    ),
  n: z.int().min(1).optional().describe("The trigger's number of commits or seconds"),
  keepRecent: z
    .int()
    .min(0)
    .optional()
    .describe("How many of the newest commits stay uncompacted. Default: 0"),
})
  .refine(({ trigger, n }) => n !== undefined || trigger === undefined || trigger === "on_flush", {
    path: ["n"],
    error: "is required for this trigger",
  })
  .refine(({ trigger, n, keepRecent = 0 }) => trigger !== "every_n_commits" || !n || keepRecent < n, {
    path: ["keepRecent"],
    error: "must be below n",
  });

export const Settings = section({
  url: GitUrl.describe("The HTTPS or HTTP address that `git clone` takes. SSH is not supported"),
  token: secret("A token that can read the repository, and for the board and phases push to it"),
  base: BranchName.optional().describe("The branch that work lands on. Default: the remote's `HEAD`"),
  branches: Branches.prefault({}).describe("Which branches are compared"),
  forge: Forge.prefault({}).describe("The service that hosts the pull requests and checks"),
  board: Board.prefault({}).describe("Where the cards are kept"),
  checks: Checks.prefault({}).describe("What a phase waits for before it merges a card"),
  guard: Guard.prefault({}).describe(
    "The commit status that says whether a pull request still fits the base",
  ),
  trains: Trains.prefault({}).describe("How queued branches are tested together and landed"),
  runs: Runs.prefault({}).describe("The work that runners take"),
  repair: Repair.prefault({}).describe("When a failure goes back to an agent"),
  chat: listOf(ChatTarget).default([]).describe("The targets that hear of what needs a person"),
  heartbeat: Heartbeat.prefault({}).describe("The scheduled review of the repository"),
  model: Model.optional().describe("The model that writes the heartbeat's findings. Without one, rules do"),
  budget: Budget.optional().describe("A cap on the model's spend"),
  compaction: Compaction.optional().describe("The compaction of agents' branches at checkpoints"),
})
  .refine(
    ({ budget, model }) =>
      !budget || (model?.usdPerMillionInput !== undefined && model.usdPerMillionOutput !== undefined),
    {
      path: ["budget"],
      error: "needs model.usdPerMillionInput and model.usdPerMillionOutput, to count what is spent",
    },
  )
  .refine(({ heartbeat, model }) => !heartbeat.model || chooseModel(model, heartbeat.model), {
    path: ["heartbeat", "model"],
    error: "names no provider, and there is no model setting to take one from",
  })
  .refine((settings): boolean => !settings.forge.comments || forgeKind(settings) !== "none", {
    path: ["forge", "comments"],
    error: "needs a forge, so set forge.kind",
  })
  .refine((settings): boolean => !settings.guard.enabled || forgeKind(settings) !== "none", {
    path: ["guard", "enabled"],
    error: "needs a forge, so set forge.kind",
  })
  .refine((settings): boolean => !settings.trains.label || forgeKind(settings) !== "none", {
    path: ["trains", "label"],
    error: "needs a forge, so set forge.kind",
  })
  .refine((settings): boolean => !settings.forge.appId || forgeKind(settings) === "github", {
    path: ["forge", "appId"],
    error: "is for GitHub alone, so set forge.kind or leave it out",
  })
  .refine(({ forge }) => !forge.appKey || !!forge.appId, {
    path: ["forge", "appId"],
    error: "is required with forge.appKey",
  })
  .refine(({ forge }) => !forge.appId || !!forge.appKey, {
    path: ["forge", "appKey"],
    error: "is required with forge.appId",
  })
  .meta({ id: "Settings" });

export type Settings = z.output<typeof Settings>;
export type ForgeKind = z.output<typeof ForgeKind>;

/** Reads stored settings, and fills in the defaults of the keys that an earlier release did not have. */
export function readStoredSettings(json: string): Settings {
  const stored: Settings = JSON.parse(json);
  return {
    ...stored,
    guard: stored.guard ?? Guard.parse({}),
    trains: stored.trains ?? Trains.parse({}),
    runs: {
      ...stored.runs,
      timeoutSeconds: stored.runs.timeoutSeconds ?? null,
      maxDayUsd: stored.runs.maxDayUsd ?? null,
    },
    repair: stored.repair ?? Repair.parse({}),
  };
}

/**
 * Returns the configured kind of forge, or else guesses it from the host's name. The guess is never stored,
 * so that it follows a change of `url`.
 */
export function forgeKind({ forge, url }: { forge: { kind?: ForgeKind }; url: string }): ForgeKind {
  if (forge.kind) return forge.kind;
  const host = new URL(url).hostname.replace(/^www\./, "");
  if (host === "codeberg.org") return "gitea";
  return ForgeKind.safeParse(host.split(".")[0]).data ?? "none";
}
