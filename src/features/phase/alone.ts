/**
 * A card that is run alone is a phase with itself as its one member. The base stands in for the phase's branch, and the
 * card's own pull request is the one that a person merges. Nothing is merged into the base.
 */

import type { Card } from "../../board/board.ts";
import { readLog } from "./log.ts";

/** Returns the card as that phase. The card's moves as a member do not pause it. */
export function asOwnPhase(card: Card): Card {
  const log = card.ownLog ?? [];
  const isOver = card.stage === "done" || card.stage === "archive" || readLog(log).state === "finished";
  return {
    ...card,
    stage: isOver ? card.stage : "in-progress",
    members: [card.number],
    phase: { items: [card.number], parallel: null, log },
  };
}
