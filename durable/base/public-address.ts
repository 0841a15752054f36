export interface PublicAddress {
  /** The service's public address, for the links in chat and on the forge. */
  readonly BRANCHYARD_URL?: string;
}

/** Returns the address of a repository's dashboard, if the service knows its own. */
export function dashboardOf({ BRANCHYARD_URL }: PublicAddress, repository: string): string | undefined {
  const service = BRANCHYARD_URL?.trim().replace(/\/+$/, "");
  return service ? `${service}/ui/${repository}` : undefined;
}
