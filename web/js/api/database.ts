import { Clock } from "./clock.js";
import { type Argument, type Command, Replies, type Reply, ReplyError, toCommand } from "./resp.js";
import { type Listener, type SubscribeOptions, type Subscription, subscribe, type Text } from "./subscriptions.js";
import type { ExportOptions, ImportOptions, Report, Source } from "./transfers.js";
import type { Addresses, Transport } from "./transport.js";

/** A connection in raw RESP. */
export interface Wire {
  /** Sends bytes, which need not be whole commands. A string is sent as UTF-8. */
  send(bytes: Uint8Array | string): void;
  /** Says how many bytes the other end has yet to read, for `client-output-buffer-limit` and CLIENT LIST. */
  unread(bytes: number): void;
  close(): void;
}

/** A call that is waiting for its replies. An engine on this thread mostly answers before the promise is asked for. */
class Waiter {
  readonly commands: Command[];
  /** For a pipeline: the replies so far. */
  readonly replies: Reply[] | undefined;
  /** The one that came after it. */
  next: Waiter | undefined;
  #promise: Promise<Reply> | undefined;
  #settle: { resolve(reply: Reply): void; reject(error: unknown): void } | undefined;

  constructor(commands: Command[], replies?: Reply[]) {
    this.commands = commands;
    this.replies = replies;
  }

  get promise(): Promise<Reply> {
    this.#promise ??= new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
    });
    return this.#promise;
  }

  resolve(reply: Reply): void {
    this.#promise ??= Promise.resolve(reply);
    this.#settle?.resolve(reply);
  }

  reject(error: unknown): void {
    this.#promise ??= Promise.reject(error);
    this.#settle?.reject(error);
  }
}

/** These are not answered by one reply, so every later call would get the wrong one. */
const STREAMING = /^(?:[ps]?(?:un)?subscribe|monitor|p?sync)$/i;
const ENDS_TRANSACTION = /^(?:exec|discard|reset)$/i;
const decoder = new TextDecoder();

const text = (word: Command[number]) => (typeof word === "string" ? word : decoder.decode(word));

const nameOf = (command: Command) => text(command[0] ?? "");

function answerable(words: readonly Argument[]): Command {
  const command = toCommand(words);
  const name = nameOf(command);
  if (name.length > 3 && STREAMING.test(name)) {
    throw new TypeError(`${name} streams its replies: use subscribe(), or a connection from connect()`);
  }
  if (name.length === 6 && command.length === 3 && /^client$/i.test(name)) {
    const line = command.map(text).join(" ");
    if (/ reply (?:off|skip)$/i.test(line)) {
      throw new TypeError(`${line} stops the replies: send it on a connection from connect()`);
    }
  }
  return command;
}

/** One server. `call` and `pipeline` share one connection to it, so SELECT lasts and BLPOP holds up later calls. */
export class Database {
  /** The time that TTLs, TIME, stream ids, timeouts and rate limits follow. */
  readonly clock: Clock;
  readonly #transport: Transport;
  /** Opened by the first call, so that a server shows no connection but its clients'. */
  #client: number | undefined;
  #first: Waiter | undefined;
  #last: Waiter | undefined;
  /** An interruption has put the connection back at its last reply, perhaps in a transaction that the caller ended. */
  #mustDiscard = false;

  /** Use `open`. */
  constructor(transport: Transport) {
    this.#transport = transport;
    this.clock = new Clock((change) => transport.clock(change));
  }

  #open(): number {
    return this.#transport.connect({
      receive: (bytes, start, end) => this.#answer(new Replies(bytes, start, end)),
      closed: (reason) => this.#rejectAll(reason),
      interrupted: (reason) => {
        if (this.#rejectAll(reason).some((command) => ENDS_TRANSACTION.test(nameOf(command)))) this.#mustDiscard = true;
      },
    });
  }

  /** Returns the commands that were waiting. */
  #rejectAll(reason: Error): Command[] {
    const unanswered: Command[][] = [];
    for (; this.#first; this.#first = this.#first.next) {
      unanswered.push(this.#first.commands);
      this.#first.reject(reason);
    }
    return unanswered.flat();
  }

  /** Runs a command. An error reply rejects, with its exact text. */
  call(...command: Argument[]): Promise<Reply> {
    try {
      return this.#send(new Waiter([answerable(command)]));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Runs commands in one trip. An error reply is an `Error` in its place. */
  pipeline(commands: readonly (readonly Argument[])[]): Promise<Reply[]> {
    try {
      if (commands.length === 0) return Promise.resolve([]);
      return this.#send(new Waiter(Array.from(commands, answerable), [])) as Promise<Reply[]>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #send(waiter: Waiter): Promise<Reply> {
    this.#client ??= this.#open();
    if (this.#mustDiscard) {
      this.#mustDiscard = false;
      this.pipeline([["DISCARD"], ["UNWATCH"]]).catch(() => {});
    }
    if (this.#first && this.#last) this.#last.next = waiter;
    else this.#first = waiter;
    this.#last = waiter;
    try {
      this.#transport.request(this.#client, waiter.commands);
    } catch (error) {
      // A transport throws only once this connection is closed, after which no reply can reach the waiter.
      waiter.reject(error);
    }
    return waiter.promise;
  }

  #answer(replies: Replies): void {
    for (let reply = replies.next(); reply !== undefined && this.#first; reply = replies.next()) {
      const waiter = this.#first;
      if (waiter.replies && waiter.replies.push(reply) < waiter.commands.length) continue;
      this.#first = waiter.next;
      if (!waiter.replies && reply instanceof ReplyError) waiter.reject(reply);
      else waiter.resolve(waiter.replies ?? reply);
    }
  }

  /** Listens to channels, on a connection of its own. Resolves once a PUBLISH would reach it. */
  subscribe(channels: Text | readonly Text[], listener: Listener, options?: SubscribeOptions): Promise<Subscription> {
    return subscribe(this.#transport, "SUBSCRIBE", channels, listener, options);
  }

  /** As `subscribe`, for every channel that matches a pattern such as `news.*`. */
  psubscribe(patterns: Text | readonly Text[], listener: Listener, options?: SubscribeOptions): Promise<Subscription> {
    return subscribe(this.#transport, "PSUBSCRIBE", patterns, listener, options);
  }

  /** As `subscribe`, for shard channels, which SPUBLISH reaches. */
  ssubscribe(channels: Text | readonly Text[], listener: Listener, options?: SubscribeOptions): Promise<Subscription> {
    return subscribe(this.#transport, "SSUBSCRIBE", channels, listener, options);
  }

  /**
   * Opens another connection, in raw RESP. `onBytes` gets whole replies and pushes, never from within `send`.
   * `onClose` is called if the server or the database closes it. `addresses` are those of the socket behind it, if any.
   */
  connect(onBytes: (bytes: Uint8Array) => void, onClose?: (reason: Error) => void, addresses?: Addresses): Wire {
    const transport = this.#transport;
    const soon = Promise.resolve();
    const client = transport.connect(
      {
        receive(bytes, start, end) {
          const own = bytes.slice(start, end);
          soon.then(() => onBytes(own));
        },
        closed: (reason) => soon.then(() => onClose?.(reason)),
      },
      addresses,
    );
    return {
      send(bytes) {
        const raw = typeof bytes === "string" ? new TextEncoder().encode(bytes) : bytes;
        if (!(raw instanceof Uint8Array)) throw new TypeError("A connection takes a Uint8Array or a string");
        transport.send(client, raw);
      },
      unread: (bytes) => transport.unread?.(client, bytes),
      close: () => transport.disconnect(client),
    };
  }

  /**
   * Loads an RDB file, an AOF or a command script, all or nothing. Calls made meanwhile are answered from the data as it
   * was. A bad file rejects with a `TransferError`.
   */
  import(source: Source, options: ImportOptions = {}): Promise<Report> {
    return this.#transport.transfers.import(source, options);
  }

  /** The data as a file, as it is after the calls made so far. Later calls go on meanwhile. */
  export(options: ExportOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.#transport.transfers.export(options);
  }

  /** Ends every connection and frees the memory. What is saved stays. */
  close(): Promise<void> {
    return this.#transport.close();
  }
}
