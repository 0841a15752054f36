/**
 * Releases a buffer's memory at once, which leaves every view of it empty. On Node 20 it does nothing, and need
 * not.
 */
export function free(buffer: ArrayBufferLike | undefined): void {
  if (buffer instanceof ArrayBuffer) buffer.transfer?.(0);
}
