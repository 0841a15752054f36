// Written by `npm run generate`. Do not edit.

/** Reads `text/event-stream`, as far as the service uses it. */
/** Yields the data of each event. Skips comments, and an event that the end of the stream cut short. */
export async function* readEventStream(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  try {
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events) {
        const data = event.split("\n").filter((line) => line.startsWith("data:"));
        if (data.length > 0) yield data.map((line) => line.replace(/^data: ?/, "")).join("\n");
      }
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}
