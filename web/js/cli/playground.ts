// `glasskey`: the playground, with a Redis port that reaches its tab, or else for a classroom.

import { spawn } from "node:child_process";
import { createServer, type IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { Admission } from "./admission.js";
import { type Files, readFiles, refuse, sendFile } from "./files.js";
import { endpoint, LOOPBACK, listen, wholeNumber } from "./ports.js";
import { Relay } from "./relay.js";
import { BRIDGE_PATH } from "./tab/wire.js";

const OPTIONS = {
  port: { type: "string" },
  "http-port": { type: "string", default: "7379" },
  "no-open": { type: "boolean" },
  lan: { type: "boolean" },
  bind: { type: "string" },
  "allow-host": { type: "string", multiple: true },
} as const;

const EVERY_ADDRESS = "0.0.0.0";
const HTTP_ADVICE =
  "if glasskey is running already, use that one. Or choose another with --http-port; a browser keeps separate workspaces for each port";

const readSite = () => readFiles(new URL("../../dist/", import.meta.url), "/");

/** The name and the port in a request's Host. */
function hostOf({ headers }: IncomingMessage): [name: string, port: number] {
  const [, bracketed, plain, port = "80"] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(headers.host ?? "") ?? [];
  return [(bracketed ?? plain ?? "").toLowerCase(), Number(port)];
}

/** Another site can point a name of its own at this address, and only the Host tells its requests apart. */
function siteServer(files: Files, isOurs: (request: IncomingMessage) => boolean, advice: string) {
  return createServer((request, response) => {
    if (isOurs(request)) sendFile(files, request, response).catch(() => response.destroy());
    else refuse(response, 403, `Glasskey does not answer to this host name. ${advice}`);
  });
}

function openInBrowser(link: string): void {
  const openers: Record<string, string[]> = { darwin: ["open"], win32: ["cmd", "/c", "start", ""] };
  const [program, ...words] = openers[process.platform] ?? ["xdg-open"];
  // The link has been printed, so there is nothing to add if this fails.
  spawn(program, [...words, link], { stdio: "ignore", detached: true, windowsHide: true })
    .on("error", () => {})
    .unref();
}

async function forOneTab(wantedPort: number, wantedHttpPort: number, mayOpen: boolean): Promise<void> {
  const files = readFiles(new URL("tab/", import.meta.url), BRIDGE_PATH, readSite());
  const isOurs = (request: IncomingMessage) => {
    const [name, port] = hostOf(request);
    return [LOOPBACK, "localhost"].includes(name) && port === request.socket.localPort;
  };
  const site = siteServer(files, isOurs, "Open the link that it printed.");
  const relay = new Relay(console.log);
  const httpPort = await listen(site, LOOPBACK, wantedHttpPort, HTTP_ADVICE);
  const port = await listen(
    relay.server,
    LOOPBACK,
    wantedPort,
    "Redis may be running there. Choose another with --port",
  ).catch((error) => {
    site.close().closeAllConnections();
    throw error;
  });

  const newLink = () => `http://${LOOPBACK}:${httpPort}/${admission.invite()}`;
  const admission: Admission = new Admission({
    onAttach: (tab, key) => relay.attach(tab, key, port),
    onGone: () => console.log(`The tab has gone. To attach another, open ${newLink()}`),
  });
  site.on("upgrade", (request, socket, head) => admission.upgrade(request, socket, head, isOurs(request)));
  const link = newLink();
  console.log(`Glasskey is running. Ctrl+C stops it.

  Open      ${link}
  Connect   redis-cli -p ${port}

The link attaches one tab, once. Press Enter for a new one.`);
  createInterface({ input: process.stdin }).on("line", () => console.log(`To attach a tab, open ${newLink()}`));
  if (mayOpen && process.stdout.isTTY) openInBrowser(link);
}

/** The addresses at which others reach a server that is bound to `bind`. */
export function reachableAt(bind: string, interfaces = networkInterfaces()): string[] {
  if (bind !== EVERY_ADDRESS && bind !== "::") return [bind];
  const all = Object.values(interfaces).flatMap((addresses) => addresses ?? []);
  return all.filter(({ internal, family }) => !internal && family === "IPv4").map(({ address }) => address);
}

async function forClassroom(bind: string, wantedPort: number, allowed: string[]): Promise<void> {
  if (!isIP(bind)) throw new Error("--bind takes an IP address");
  const names = ["localhost", hostname(), `${hostname()}.local`, ...allowed].map((name) => name.toLowerCase());
  const isOurs = (request: IncomingMessage) => {
    const [name] = hostOf(request);
    return isIP(name) !== 0 || names.includes(name);
  };
  const site = siteServer(readSite(), isOurs, "Use its IP address, or start it with --allow-host NAME.");
  const port = await listen(site, bind, wantedPort, HTTP_ADVICE);
  const links = reachableAt(bind).map((address) => `  Open      http://${endpoint(address, port)}/`);
  console.log(`Glasskey is serving the playground to the local network. Ctrl+C stops it.

${links.join("\n") || `  This computer is on no network. It can itself open http://${LOOPBACK}:${port}/`}

Each visitor's data stays in their own browser. There is no Redis port.`);
}

export async function playground(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const httpPort = wholeNumber("http-port", values["http-port"], 65535);
  if (values.lan) {
    if (values.port !== undefined) throw new Error("--lan opens no Redis port: for the site's port, use --http-port");
    return forClassroom(values.bind ?? EVERY_ADDRESS, httpPort, values["allow-host"] ?? []);
  }
  if (values.bind !== undefined || values["allow-host"]) {
    throw new Error(`--bind and --allow-host go with --lan: the Redis port is only ever on ${LOOPBACK}`);
  }
  const port = wholeNumber("port", values.port ?? "6379", 65535);
  if (port !== 0 && port === httpPort) throw new Error("--port and --http-port must differ");
  return forOneTab(port, httpPort, !values["no-open"]);
}
