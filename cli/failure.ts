/** Something that the user can put right. It prints as its message alone, with no stack. */
export class Failure extends Error {}
