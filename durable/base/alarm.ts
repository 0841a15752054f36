/**
 * Sets an object's alarm for `atMs`, or for as soon as possible. workerd takes an alarm for the very millisecond of the
 * one that is running to be that same alarm, and drops it. Where the clock stands still, as on Cloudflare, "now" is
 * often that millisecond, so the alarm is always set for a later one.
 */
export function setAlarm(storage: Pick<DurableObjectStorage, "setAlarm">, atMs = 0): Promise<void> {
  return storage.setAlarm(Math.max(atMs, Date.now() + 1));
}
