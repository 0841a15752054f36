/** A real Gitea, offline, on loopback and SQLite. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { freePort } from "../support/listener.ts";

export const OWNER = "acme";
/** That of every user. */
export const PASSWORD = "only-for-this-test";

export async function startGitea() {
  const home = scratchFolder("gitea");
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home.path, "app.ini");
  writeFileSync(
    config,
    `WORK_PATH = ${home.path}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`,
  );
  // Gitea starts itself again for each hook of each push, and starts sooner when it collects no garbage.
  const env = { ...process.env, HOME: home.path, GOGC: "off", GOMEMLIMIT: "512MiB" };
  const options = { env, encoding: "utf8" };
  const gitea = (...args) => execFileSync("gitea", ["--config", config, ...args], options);
  gitea("migrate");
  const user = (name, command, ...args) => gitea("admin", "user", command, "--username", name, ...args);
  const addUser = (name) =>
    user(
      name,
      "create",
      "--email",
      `${name}@example.invalid`,
      "--password",
      PASSWORD,
      "--must-change-password=false",
    );
  const tokenFor = (name, scopes) =>
    user(name, "generate-access-token", "--token-name", scopes, "--scopes", scopes, "--raw").match(
      /[0-9a-f]{40}/,
    )[0];
  addUser(OWNER);
  const token = tokenFor(OWNER, "all");
  const server = spawn("gitea", ["--config", config, "web"], { ...options, stdio: "ignore" });

  async function api(method, path, body, as = token) {
    const headers = {
      Authorization: `token ${as}`,
      "Content-Type": "application/json",
      Connection: "close",
    };
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  await vi.waitFor(() => api("GET", "/version"), { timeout: 60_000, interval: 250 });
  return {
    url,
    token,
    api,
    addUser,
    tokenFor,
    async stop() {
      server.kill("SIGKILL");
      await once(server, "exit");
      home.remove();
    },
  };
}
