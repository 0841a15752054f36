// Written by `npm run generate`. Do not edit.

/** Reads `text/event-stream`, as far as the service uses it. */
/** Yields the data of each event. Skips comments, and an event that the end of the stream cut short. */
export declare function readEventStream(response: Response): AsyncGenerator<string>;
