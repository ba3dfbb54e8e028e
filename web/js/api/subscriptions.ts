// Pub/sub, each subscription on a connection of its own.

import { type Argument, Replies, type Reply, ReplyError, toCommand } from "./resp.js";
import type { Transport } from "./transport.js";

/** What comes back is a string if it is UTF-8, and otherwise a Uint8Array. */
export type Text = string | Uint8Array;

/** `pattern` is the one that matched, for `psubscribe`. */
export type Listener = (message: Text, channel: Text, pattern?: Text) => unknown;

export interface SubscribeOptions {
  /** For a server that needs AUTH. */
  username?: string;
  password?: string;
  /** Gets what the listener throws or rejects with. By default that goes to `console.error`. */
  onError?(error: unknown): void;
}

export interface Subscription {
  /** Resolves once the listener has had every message published so far, and will get no more. */
  unsubscribe(): Promise<void>;
  /** Resolves when it ends: to the reason, unless that was `unsubscribe`. It never rejects. */
  readonly closed: Promise<Error | undefined>;
}

export async function subscribe(
  transport: Transport,
  command: "SUBSCRIBE" | "PSUBSCRIBE" | "SSUBSCRIBE",
  names: Text | readonly Text[],
  listener: Listener,
  { username = "default", password, onError = console.error }: SubscribeOptions = {},
): Promise<Subscription> {
  if (typeof listener !== "function") throw new TypeError("A subscription needs a function to listen with");
  const login: Argument[][] = password === undefined ? [] : [["AUTH", username, password]];
  const commands = [...login, [command, ...[names].flat()]].map(toCommand);
  let state: "joining" | "listening" | "leaving" | "ended" = "joining";
  let ended: (reason: Error | undefined) => void;
  const closed = new Promise<Error | undefined>((resolve) => {
    ended = resolve;
  });

  return new Promise((resolve, reject) => {
    const end = (reason: Error) => {
      transport.disconnect(client);
      reject(reason);
      ended(state === "leaving" ? undefined : reason);
      state = "ended";
    };
    const unsubscribe = async () => {
      if (state === "listening") {
        state = "leaving";
        try {
          transport.request(client, [["QUIT"]]);
        } catch {
          // The connection is closing already.
        }
      }
      await closed;
    };
    const tell = async (...words: Parameters<Listener>) => listener(...words);
    const hear = (reply: Reply) => {
      if (state === "joining" && reply instanceof ReplyError) end(reply);
      if (state === "ended" || !Array.isArray(reply)) return;
      const [kind, first, second, third] = reply as [string, Text, Text, Text];
      if (kind === "pmessage") tell(third, second, first).catch(onError);
      else if (kind.endsWith("message")) tell(second, first).catch(onError);
      else if (state === "joining") {
        state = "listening";
        resolve({ unsubscribe, closed });
      }
    };
    const client = transport.connect({
      receive(bytes, start, stop) {
        const [replies, all] = [new Replies(bytes, start, stop), [] as Reply[]];
        for (let reply = replies.next(); reply !== undefined; reply = replies.next()) all.push(reply);
        // A listener may use the database, which it must not do from within the transport.
        queueMicrotask(() => all.forEach(hear));
      },
      closed: (reason) => queueMicrotask(() => end(reason)),
    });
    transport.request(client, commands);
  });
}
