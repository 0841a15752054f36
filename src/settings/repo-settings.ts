import { type RepoConfig, repoConfigOf } from "./repo-config.ts";
import type { Settings } from "./schema.ts";
import { readStoredSettings } from "./schema.ts";
import { Vault } from "./vault.ts";

/** A repository's settings as they are stored. */
export type StoredSettings = {
  readonly repository: string;
  /** The settings as JSON, with their secrets hidden. */
  readonly shown: string;
  /** The whole settings, encrypted. It is null when they hold no secret. */
  readonly sealed: string | null;
};

/**
 * Reads stored settings. It decrypts them only when a secret is asked for, so whatever needs no secret
 * still works while the key is missing or wrong.
 */
export class RepoSettings {
  #withSecrets: Settings | undefined;

  constructor(
    readonly stored: StoredSettings,
    private readonly key: string | undefined,
  ) {}

  /** The repository's `owner/name`. */
  get repository(): string {
    return this.stored.repository;
  }

  /** The settings with their secrets hidden, which is how the API shows them. */
  get shown(): Settings {
    return readStoredSettings(this.stored.shown);
  }

  /** The settings with their secrets in the clear. */
  get withSecrets(): Settings {
    const { repository, sealed } = this.stored;
    const settings: Settings =
      this.#withSecrets ??
      (sealed ? readStoredSettings(new Vault(this.key, repository).open(sealed)) : this.shown);
    this.#withSecrets = settings;
    return settings;
  }

  get config(): RepoConfig {
    return repoConfigOf(this.repository, this.withSecrets);
  }
}
