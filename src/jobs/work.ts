/** The shape of long work: a generator that reports its progress. */

export interface Progress {
  readonly stage: string;
  readonly done: number;
  /** This is 0 while the total is not known. */
  readonly total: number;
}

/** Long work. It yields its progress after each short step, where its caller may pause it. */
export type Work<Result = void> = AsyncGenerator<Progress, Result>;
