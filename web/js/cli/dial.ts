// The connections that `glasskey serve` opens: to its primary, and to the target of a MIGRATE.

import { Socket } from "node:net";
import type { Dialler } from "../api/transport.js";
import { addressesOf } from "./ports.js";

/** Written in pieces, so that the engine sees a large value make progress and does not time out. */
const PIECE = 1 << 16;

export const dial: Dialler = (host, port, outbound) => {
  const socket = new Socket().setNoDelay();
  let [written, unsent] = [Promise.resolve(), 0];
  const write = async (bytes: Uint8Array) => {
    for (let at = 0; at < bytes.length && !socket.destroyed; at += PIECE) {
      const piece = bytes.subarray(at, at + PIECE);
      outbound.unread(unsent);
      await new Promise((resolve) => socket.write(piece, resolve));
      unsent -= piece.length;
    }
    outbound.unread(unsent);
  };
  socket.on("connect", () => outbound.connected(addressesOf(socket)));
  socket.on("data", outbound.send).on("close", outbound.close);
  // A refusal or a reset is followed by "close".
  socket.on("error", () => {});
  try {
    // Node would take an empty name for this computer's.
    if (host === "") socket.destroy();
    else socket.connect({ host, port });
  } catch {
    socket.destroy();
  }
  return {
    receive(bytes, start, end) {
      const own = bytes.slice(start, end);
      unsent += own.length;
      written = written.then(() => write(own));
    },
    closed: () => socket.destroy(),
  };
};
