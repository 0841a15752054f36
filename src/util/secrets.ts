/** Tells likely secrets in text, and hides them. */

/** A shorter secret would match ordinary words. */
const SECRET_CHARACTERS_MIN = 8;

/** Only forms that ordinary text does not take by chance, since a match keeps a whole file back. */
const SECRET_TEXT = new RegExp(
  [
    /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])+[\w+/=:, -]{20,}/,
    /\b(gh[oprsu]_[A-Za-z\d]{36}|github_pat_\w{60,}|glpat-[\w-]{20,}|npm_[A-Za-z\d]{36})/,
    /\b(sk-(ant|proj)-[\w-]{40,}|[rs]k_live_[A-Za-z\d]{24,}|xox[abp]-\d{8,}-[\w-]{20,})/,
    /\bAKIA(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/,
    /:_authToken=[\w+/-]{8,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
/** What a manual or a template has in a token's place: `ghp_xxxx…`, or `YOUR_TOKEN`. */
const PLACEHOLDER = /(^AKIA|[_=-])[x0]{8,}$|[_=-]your[_-]/i;

/** Returns the private keys and the tokens of well-known services in a file's text. */
export function secretsIn(text: string): string[] {
  return (text.match(SECRET_TEXT) ?? []).filter((match) => !PLACEHOLDER.test(match));
}

/** Puts stars in the place of these secrets, and of any that has a well-known form. The text keeps its length. */
export function masked(text: string, known: readonly (string | undefined)[]): string {
  const keys = text.match(/(?<=PRIVATE KEY-----)[^-]{20,}/g) ?? [];
  return [...keys, ...known, ...secretsIn(text), ...(text.match(/\bbyt\.[\w.-]{80,}/g) ?? [])]
    .filter((secret): secret is string => !!secret && secret.length >= SECRET_CHARACTERS_MIN)
    .reduce((safe, secret) => safe.replaceAll(secret, secret.replace(/[^\n]/g, "*")), text);
}
