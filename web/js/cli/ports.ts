// What `glasskey` and `glasskey serve` share in handling ports and sockets.

import type { AddressInfo, Server, Socket } from "node:net";

export const LOOPBACK = "127.0.0.1";
/** How long, in milliseconds, a connection that is being given up may go without reading. */
export const LINGER = 10_000;

export function wholeNumber(name: string, text: string, most: number): number {
  if (!/^\d+$/.test(text) || Number(text) > most) throw new Error(`--${name} takes a whole number up to ${most}`);
  return Number(text);
}

export function endpoint(host = "", port = 0): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

/** A socket's two ends, as CLIENT LIST shows them. */
export function addressesOf(socket: Socket): { remote: string; local: string } {
  return {
    remote: endpoint(socket.remoteAddress, socket.remotePort),
    local: endpoint(socket.localAddress, socket.localPort),
  };
}

/** Resolves to the port that it got. `advice` says what to do if that port is in use. */
export function listen(server: Server, host: string, port: number, advice: string): Promise<number> {
  return new Promise((resolve, reject) => {
    server.on("error", (error: NodeJS.ErrnoException) => {
      reject(error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use: ${advice}`) : error);
    });
    server.listen({ host, port }, () => resolve((server.address() as AddressInfo).port));
  });
}
