export interface Progress {
  readonly stage: string;
  readonly done: number;
  /** 0 while it is not known. */
  readonly total: number;
}

/** Long work. It reports after each short step, and whoever drives it may pause it there. */
export type Work<Result = void> = AsyncGenerator<Progress, Result>;
