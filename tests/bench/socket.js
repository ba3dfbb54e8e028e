// A server on a TCP port, timed by the CPU that it says it has used, or by the wall clock.

import { once } from "node:events";
import { connect } from "node:net";
import { resp } from "./workloads.js";

/** Counts whole RESP2 replies as their bytes arrive. */
function replyCounter() {
  let rest = Buffer.alloc(0);
  let missing = 0;
  return (piece) => {
    const bytes = rest.length ? Buffer.concat([rest, piece]) : piece;
    let [at, whole] = [0, 0];
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, at)) {
      const [isBulk, isArray] = [bytes[at] === 36, bytes[at] === 42];
      const length = isBulk || isArray ? Number(bytes.latin1Slice(at + 1, end - 1)) : -1;
      const next = end + 1 + (isBulk && length >= 0 ? length + 2 : 0);
      if (next > bytes.length) break;
      missing = Math.max(missing - 1, 0) + (isArray ? Math.max(length, 0) : 0);
      if (missing === 0) whole++;
      at = next;
    }
    rest = bytes.subarray(at);
    return whole;
  };
}

export async function socketServer(port) {
  const socket = connect({ port, host: "127.0.0.1", noDelay: true });
  await once(socket, "connect");
  const count = replyCounter();
  let waiting;
  socket.on("data", (piece) => {
    waiting.pieces.push(piece);
    waiting.left -= count(piece);
    if (waiting.left === 0) waiting.resolve(waiting.pieces);
  });
  const exchange = (batch, left) =>
    new Promise((resolve) => {
      waiting = { pieces: [], left, resolve };
      socket.write(batch);
    });
  const info = async (...names) => {
    const text = Buffer.concat(await exchange(resp([["INFO"]]), 1)).toString();
    return names.reduce((sum, name) => sum + Number(text.match(new RegExp(`^${name}:(.*)`, "m"))[1]), 0);
  };
  return {
    port,
    exchange,
    info,
    seconds: () => performance.now() / 1000,
    cpuSeconds: () => info("used_cpu_sys", "used_cpu_user"),
    close: () => socket.destroy(),
  };
}
