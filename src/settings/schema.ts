/** A repository's settings: every key, its default, and the rules between keys. */

import { z } from "zod";
import { BranchName } from "../branch-name.ts";
import { CHAT_KINDS } from "../chat/message.ts";
import { HEARTBEAT_INTERVAL_SECONDS_MIN, SETTING_CHARACTERS_MAX } from "../limits.ts";
import { chooseModel, PROVIDERS } from "../model/choice.ts";
import {
  ApiUrl,
  ChatUrl,
  Cron,
  Folder,
  GitUrl,
  listOf,
  Name,
  QuietHours,
  Secret,
  section,
  TimeZone,
} from "./fields.ts";

export const INVALID_SETTINGS = "invalid_settings";

const Branch = BranchName.max(SETTING_CHARACTERS_MAX);
const Seconds = z.int().min(1);
const Dollars = z.number().min(0);

const ForgeKind = z.enum(["github", "gitea", "gitlab", "none"]);

const ChatTarget = section({
  kind: z.enum(CHAT_KINDS),
  url: ChatUrl,
  events: z.array(z.literal("conflict")).max(1).optional().describe("What it hears of besides the inbox"),
  secret: Secret.optional(),
});

const Heartbeat = section({
  enabled: z.boolean().default(false),
  intervalSeconds: z.int().min(HEARTBEAT_INTERVAL_SECONDS_MIN).default(1800),
  cron: Cron.nullable().default(null),
  maxFindings: z.int().min(1).default(3),
  quietHours: QuietHours.optional(),
  timezone: TimeZone.default("UTC"),
  model: Name.nullable().default(null),
});

const Model = section({
  provider: z.enum(PROVIDERS),
  baseUrl: ApiUrl.optional(),
  apiKey: Secret.optional(),
  name: Name,
  usdPerMillionInput: Dollars.optional(),
  usdPerMillionOutput: Dollars.optional(),
}).refine(({ provider, baseUrl }) => provider !== "openai-compatible" || baseUrl !== undefined, {
  path: ["baseUrl"],
  error: "is required for an openai-compatible provider",
});

const Compaction = section({
  branches: listOf(Name).default([]),
  trigger: z.enum(["every_n_commits", "every_t_seconds", "on_flush"]).optional(),
  n: z.int().min(1).optional(),
  keepRecent: z.int().min(0).optional(),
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
  url: GitUrl,
  token: Secret.optional(),
  base: Branch.optional().describe("Default: the remote's HEAD"),
  branches: section({ include: listOf(Name).default(["**"]), exclude: listOf(Name).default([]) }).prefault(
    {},
  ),
  forge: section({
    kind: ForgeKind.optional().describe("Default: from the host, else none"),
    api: ApiUrl.optional(),
    secret: Secret.optional(),
  }).prefault({}),
  board: section({
    branch: Branch.optional().describe("Default: the base"),
    dir: Folder.default("tasks"),
    actors: listOf(Name).default([]),
  }).prefault({}),
  checks: section({
    required: listOf(Name).default([]),
    graceSeconds: z.int().min(0).default(120),
    timeoutSeconds: Seconds.default(7200),
    allowNone: z.boolean().default(false),
  }).prefault({}),
  runs: section({ leaseSeconds: Seconds.default(120) }).prefault({}),
  chat: listOf(ChatTarget).default([]),
  heartbeat: Heartbeat.prefault({}),
  model: Model.optional(),
  budget: section({ maxDayUsd: Dollars }).optional(),
  compaction: Compaction.optional(),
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
  .meta({ id: "Settings" });

export type Settings = z.output<typeof Settings>;
export type ForgeKind = z.output<typeof ForgeKind>;

/** Worked out on each read and never stored, so that it follows a change of `url`. */
export function forgeKind({ forge, url }: Settings): ForgeKind {
  if (forge.kind) return forge.kind;
  const host = new URL(url).hostname.replace(/^www\./, "");
  if (host === "codeberg.org") return "gitea";
  return ForgeKind.safeParse(host.split(".")[0]).data ?? "none";
}
