/**
 * SHA-1 and SHA-256 (FIPS 180-4) of short input that is no secret. In workerd each call of `node:crypto` sets up
 * a stream, which costs more time and memory than hashing a short input here, and one analysis hashes tens of
 * thousands of ids, keys and trees.
 */

export const SHORT_BYTES_MAX = 1024;
const BLOCK_BYTES = 64;

/** Callers write their input at the start of this buffer. The rest is room for the padding. */
export const input = new Uint8Array(SHORT_BYTES_MAX + 2 * BLOCK_BYTES);
const view = new DataView(input.buffer);
const schedule = new Int32Array(80);
const state = new Int32Array(8);

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number) => {
  for (let divisor = 2; divisor < number; divisor++) if (number % divisor === 0) return false;
  return true;
});
const fraction = (root: number): number => (root % 1) * 2 ** 32;
const SHA256_START = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const SHA256_ROUNDS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));
const SHA1_START = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0);

export const HEX_DIGITS = Array.from("0123456789abcdef", (digit) => digit.charCodeAt(0));

/** Each returns the hex digest of the first `length` bytes of `input`. */
export const shortSha1 = hasher(SHA1_START, compressSha1);
export const shortSha256 = hasher(SHA256_START, compressSha256);

function hasher(start: Int32Array, compress: () => void): (length: number) => string {
  const digits = new Array<number>(8 * start.length).fill(0);
  return (length) => {
    const end = Math.ceil((length + 9) / BLOCK_BYTES) * BLOCK_BYTES;
    input.fill(0, length, end)[length] = 0x80;
    view.setUint32(end - 4, 8 * length);
    state.set(start);
    for (let block = 0; block < end; block += BLOCK_BYTES) {
      for (let word = 0; word < 16; word++) schedule[word] = view.getInt32(block + 4 * word);
      compress();
    }
    for (let at = 0; at < digits.length; at++)
      digits[at] = HEX_DIGITS[(state[at >> 3] >>> (28 - 4 * (at & 7))) & 15];
    return String.fromCharCode(...digits);
  };
}

/** Rotations are written out, since V8 runs much of this before it has inlined any call. */
function compressSha1(): void {
  const w = schedule;
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let e = state[4];
  for (let t = 0; t < 80; t++) {
    if (t >= 16) {
      const mixed = w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16];
      w[t] = (mixed << 1) | (mixed >>> 31);
    }
    let mix: number;
    if (t < 20) mix = (((b & c) | (~b & d)) + 0x5a827999) | 0;
    else if (t < 40) mix = ((b ^ c ^ d) + 0x6ed9eba1) | 0;
    else if (t < 60) mix = (((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc) | 0;
    else mix = ((b ^ c ^ d) + 0xca62c1d6) | 0;
    const next = (((a << 5) | (a >>> 27)) + mix + e + w[t]) | 0;
    e = d;
    d = c;
    c = (b << 30) | (b >>> 2);
    b = a;
    a = next;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
}

function compressSha256(): void {
  const w = schedule;
  for (let t = 16; t < 64; t++) {
    const early = w[t - 15];
    const late = w[t - 2];
    w[t] =
      w[t - 16] +
      w[t - 7] +
      (rotateRight(early, 7) ^ rotateRight(early, 18) ^ (early >>> 3)) +
      (rotateRight(late, 17) ^ rotateRight(late, 19) ^ (late >>> 10));
  }
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let e = state[4];
  let f = state[5];
  let g = state[6];
  let h = state[7];
  for (let t = 0; t < 64; t++) {
    const first =
      (h +
        (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25)) +
        ((e & f) ^ (~e & g)) +
        SHA256_ROUNDS[t] +
        w[t]) |
      0;
    const second =
      ((rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

function rotateRight(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}
