/** The types of other features that the heartbeat reviews. */
export type { CheckpointView } from "../checkpoint/view.ts";
export type { PhaseView } from "../phase/view.ts";
export type { Gate } from "../plan/gate.ts";
