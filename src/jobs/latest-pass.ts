/** Runs one pass at a time. Requests that come during a pass lead to one more, with the newest input. */
export class LatestPass<Input> {
  #due: Input | undefined;
  #running: Promise<void> | undefined;
  #stopping = false;

  constructor(private readonly pass: (input: Input) => Promise<void>) {}

  /** Whether the pass that is under way may as well end early, because another follows or none is wanted. */
  get isOutdated(): boolean {
    return this.#due !== undefined || this.#stopping;
  }

  /** Resolves when no more passes are due. */
  request(input: Input): Promise<void> {
    this.#due = input;
    this.#running ??= this.#run();
    return this.#running;
  }

  /** Drops what is due, and waits for the pass that is under way. */
  async stop(): Promise<void> {
    this.#due = undefined;
    this.#stopping = true;
    await Promise.allSettled([this.#running]);
    this.#stopping = false;
  }

  async #run(): Promise<void> {
    try {
      for (let input = this.#due; input !== undefined; input = this.#due) {
        this.#due = undefined;
        await this.pass(input);
      }
    } finally {
      this.#running = undefined;
    }
  }
}
