// `glasskey serve`: the engine on a TCP port.

import { createServer, type Server, type Socket } from "node:net";
import { type Database, open } from "glasskey";
import { dial } from "./dial.js";
import { addressesOf, LINGER, LOOPBACK, listen, wholeNumber } from "./ports.js";

const DATA_LIMIT = 2 ** 30;
/** A client that leaves this much unread is dropped. Reading never pauses: some clients send all before they read. */
const UNREAD_LIMIT = 2 ** 30;

/** Reads `--name word word --name word`, as redis-server does. */
function readSettings(words: string[]): Record<string, string> {
  const settings = new Map<string, string[]>();
  let values: string[] | undefined;
  for (const word of words) {
    if (word.startsWith("--")) {
      const [name = "", ...value] = word.slice(2).split(/=(.*)/s, 2);
      values = value;
      settings.set(name.toLowerCase(), values);
    } else if (values) values.push(word);
    else throw new Error(`Expected a setting such as --port, but got "${word}"`);
  }
  return Object.fromEntries([...settings].map(([name, value]) => [name, value.join(" ")]));
}

function attach(db: Database, server: Server, socket: Socket): void {
  let attached = true;
  const wire = db.connect(
    (bytes) => {
      if (socket.writableLength > UNREAD_LIMIT) socket.destroy();
      else if (!socket.write(bytes)) wire.unread(socket.writableLength);
    },
    (reason) => {
      attached = false;
      socket.end();
      // A client that was dropped for not reading would otherwise keep its socket, and all that waits in it.
      socket.setTimeout(LINGER, () => socket.destroy());
      if (reason.cause !== "SHUTDOWN") return;
      // With no listener and no socket left, the process exits.
      server.close();
      socket.destroySoon();
      db.close();
    },
    addressesOf(socket),
  );
  socket.on("drain", () => wire.unread(0));
  socket.on("data", (bytes: Buffer) => attached && wire.send(bytes));
  socket.on("close", () => wire.close());
  // A reset is followed by "close".
  socket.on("error", () => {});
}

export async function serve(words: string[]): Promise<void> {
  const { port = "6379", bind = LOOPBACK, "data-limit": limit, seed, ...settings } = readSettings(words);
  if (bind === "") throw new Error("--bind takes an address");
  const isLoopback = /^(127(\.\d+){3}|::1|localhost)$/.test(bind);
  if (!isLoopback && !settings.requirepass && settings["protected-mode"]?.toLowerCase() !== "no") {
    throw new Error(`Anyone who can reach ${bind} could use the data: add --requirepass, or --protected-mode no`);
  }
  const wanted = wholeNumber("port", port, 65535);
  const db = await open({
    settings: { "enable-debug-command": "no", port, bind, ...settings },
    dataLimit: limit === undefined ? DATA_LIMIT : wholeNumber("data-limit", limit, 2 ** 31),
    seed: seed === undefined ? undefined : wholeNumber("seed", seed, 2 ** 32 - 1),
    [Symbol.for("glasskey.dialler")]: dial,
  });
  const server: Server = createServer({ noDelay: true }, (socket) => attach(db, server, socket));
  const bound = await listen(server, bind, wanted, "choose another with --port").catch(async (error) => {
    // A replica's link would keep the process alive.
    await db.close();
    throw error;
  });
  console.log(`Ready to accept connections on ${bind}:${bound} (memory only)`);
}
