/** Reads the text of a git host's reply, and turns an error that the host reports in it into a `HostRefusal`. */
import { HostRefusal } from "./errors.ts";
import type { GitHttp } from "./http.ts";
import { type ByteStream, PacketReader, packetText } from "./packets.ts";

/** How much of a host's own message is shown to the user. */
export const HOST_MESSAGE_CHARACTERS_MAX = 300;

/**
 * Yields the lines of one message, without the `# service=` preamble that may open it. Throws if the reply
 * ends before the message does.
 */
export async function* readLines(http: GitHttp, reply: ByteStream): AsyncGenerator<string> {
  const reader = new PacketReader(reply);
  try {
    for (let data = await reader.next(); typeof data !== "string"; data = await reader.next()) {
      const line = packetText(data);
      throwIfError(http, line);
      if (line.startsWith("# service=")) await reader.next();
      else yield line;
    }
  } finally {
    await reader.close();
  }
}

export function throwIfError(http: GitHttp, line: string): void {
  if (line.startsWith("ERR ")) throw hostRefusal(http, line.slice("ERR ".length));
}

export function hostRefusal(http: GitHttp, message: string): HostRefusal {
  return new HostRefusal(http.redact(message).trim().slice(0, HOST_MESSAGE_CHARACTERS_MAX));
}
