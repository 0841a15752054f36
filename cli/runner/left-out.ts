/** The kinds of file that a runner never pushes, how likely secrets are told, and how a report names them. */
import { DELIVERED_FILE_BYTES_MAX, MIB } from "../../src/limits.ts";
import { decoded } from "./checkout.ts";

const NAMED_MAX = 10;

const REASONS = {
  secret: "Left out as likely secrets",
  huge: `Left out as larger than ${DELIVERED_FILE_BYTES_MAX / MIB} MiB`,
  nested: "Left out as nested repositories",
  setup: "Left out as the setup command's changes",
};

export interface LeftOut {
  readonly path: string;
  readonly why: keyof typeof REASONS;
}

const SECRET_NAMES = [
  /(^|\/)(\.env([._-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars(\.[^/]*)?)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials)$/i,
  /(^|\/)(\.?credentials|\.?secrets?|client_secret[^/]*|service[-_]?account[^/]*)\.json$/i,
  /(^|\/)(\.aws\/credentials|\.kube\/config|\.docker\/config\.json)$/i,
  /\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate(\.backup)?)$/i,
];
/** Names like these are made to be committed: a template, or source code such as `.env.d.ts`. */
const HARMLESS_NAME = /(\b(example|sample|template|dist|defaults|schema)\b[^/]*|\.([cm]?[jt]s|md))$/i;

export function hasSecretName(path: string): boolean {
  return SECRET_NAMES.some((name) => name.test(path)) && !HARMLESS_NAME.test(path);
}

/** Returns one sentence for each kind of file that was left out. */
export function describeLeftOut(leftOut: readonly LeftOut[]): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const paths = leftOut.filter(({ why }) => why === reason).map(({ path }) => path);
    return paths.length > 0 ? `${words}: ${namePaths(paths)}.` : [];
  });
}

/** Names the first few paths on one line. An unusual one is quoted, so that it cannot pass for other words. */
export function namePaths(paths: readonly string[]): string {
  const names = [...new Set(paths)]
    .sort()
    .map(decoded)
    .map((path) => (/^[\p{L}\d_./@+-]+$/u.test(path) ? path : JSON.stringify(path)));
  const more = names.length - NAMED_MAX;
  return `${names.slice(0, NAMED_MAX).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}
