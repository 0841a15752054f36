/** A write to the board is a compare-and-swap, so it can lose a race with another push. */
import { Problem } from "../util/problem.ts";

/** How many times a write is read, decided and tried before `boardBusy` is thrown. */
export const RACES_MAX = 8;

export function boardBusy(): Problem {
  return new Problem(409, "board_busy", "The board's branch kept moving, so nothing was written. Try again.");
}
