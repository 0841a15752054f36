/**
 * Runs the Worker with a limit on V8's heap. Without one, V8 sizes its heap for the whole computer, and lets far more
 * garbage pile up. Miniflare cannot pass a flag to V8, so this starts workerd itself.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { LOOPBACK, readWranglerConfig, type Service } from "../cli/service/local.ts";
import { randomSecret } from "../cli/service/state-folder.ts";
import { scratchFolder } from "../cli/util/scratch-folder.ts";

const WORKER = "worker";

export async function startLimitedService(bundle: string, heapMegabytes: number): Promise<Service> {
  const folder = scratchFolder("limited");
  const token = randomSecret();
  copyFileSync(bundle, join(folder.path, "index.js"));
  writeFileSync(join(folder.path, "config.capnp"), configOf(token, heapMegabytes));
  const { default: workerd } = createRequire(import.meta.resolve("miniflare"))("workerd");
  const child = spawn(
    workerd,
    ["serve", "config.capnp", "--control-fd=3", `--inspector-addr=${LOOPBACK}:0`],
    {
      cwd: folder.path,
      stdio: ["ignore", "inherit", "inherit", "pipe"],
    },
  );
  const exited = once(child, "exit");
  const ports = new Map<string, number>();
  for await (const line of createInterface(child.stdio[3] as Readable)) {
    const { event, port } = JSON.parse(line);
    if (ports.set(event, port).has("listen") && ports.has("listen-inspector")) break;
  }
  if (!ports.has("listen")) throw new Error("workerd did not start.");
  return {
    url: `http://${LOOPBACK}:${ports.get("listen")}`,
    token,
    inspectorUrl: `ws://${LOOPBACK}:${ports.get("listen-inspector")}/${WORKER}`,
    async stop() {
      child.kill("SIGKILL");
      await exited;
      folder.remove();
    },
  };
}

function configOf(token: string, heapMegabytes: number): string {
  const { compatibility_date, compatibility_flags, durable_objects } = readWranglerConfig();
  const objects = durable_objects.bindings;
  const bindings = [
    `(name = "BRANCHYARD_TOKEN", text = "${token}")`,
    `(name = "BRANCHYARD_KEY", text = "${randomSecret()}")`,
    `(name = "BRANCHYARD_ALLOW_HTTP", text = "true")`,
    `(name = "BUILD", json = ${JSON.stringify('{"id":"bench"}')})`,
    ...objects.map(({ name, class_name }) => `(name = "${name}", durableObjectNamespace = "${class_name}")`),
  ];
  const classes = objects.map(
    ({ class_name }) => `(className = "${class_name}", uniqueKey = "${class_name}", enableSql = true)`,
  );
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  v8Flags = ["--max-heap-size=${heapMegabytes}"],
  sockets = [(name = "http", address = "${LOOPBACK}:0", http = (), service = "${WORKER}")],
  services = [
    (name = "state", disk = (path = ".", writable = true)),
    (name = "internet", network = (allow = ["local"])),
    (name = "${WORKER}", worker = (
      modules = [(name = "index.js", esModule = embed "index.js")],
      compatibilityDate = "${compatibility_date}",
      compatibilityFlags = ${JSON.stringify(compatibility_flags)},
      bindings = [${bindings}],
      durableObjectNamespaces = [${classes}],
      durableObjectStorage = (localDisk = "state"),
    )),
  ],
);
`;
}
