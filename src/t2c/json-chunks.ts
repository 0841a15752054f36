/**
 * Short enough for each chunk to be garbage-collected early, and long enough to be worth a call to send it.
 */
const CHUNK_CHARACTERS = 32_768;

/** Yields `JSON.stringify(document)` in pieces, so that a document of many megabytes is never one string. */
export function* jsonChunks(document: object): Generator<string> {
  let chunk = "{";
  for (const [position, [key, value]] of Object.entries(document).entries()) {
    chunk += `${position > 0 ? "," : ""}${JSON.stringify(key)}:`;
    if (!Array.isArray(value)) {
      chunk += JSON.stringify(value);
      continue;
    }
    chunk += "[";
    for (let index = 0; index < value.length; index++) {
      chunk += `${index > 0 ? "," : ""}${JSON.stringify(value[index])}`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = "";
    }
    chunk += "]";
  }
  yield `${chunk}}`;
}
