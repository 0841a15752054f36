/** An error that the user can put right. Only its message is printed, with no stack. */
export class Failure extends Error {}

/** The exit codes besides 0. */
export const EXIT = { failure: 1, conflict: 2, unknown: 3 } as const;
