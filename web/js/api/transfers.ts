// Imports and exports. The orders and the news are those of protocol/src/transfer.rs.

export type Format = "rdb" | "aof" | "script";

/** Of an import, in bytes; of an export, in keys. */
export interface Progress {
  done: number;
  total: number;
}

/** The keys of modules that Glasskey lacks. Each list has the first hundred. */
export interface ModuleKeys {
  count: number;
  modules: { name: string; count: number }[];
  keys: { db: number; key: Uint8Array; module: string }[];
}

export type Warning =
  | { truncatedTail: { file: string; byte: number } }
  | { bloomFilters: { count: number } }
  | { moduleData: { module: string } }
  | { note: { text: string } };

export interface Report {
  format: Format | "container";
  /** Of the RDB format. */
  version?: number;
  /** The server that wrote the file, if it says. */
  server?: string;
  /** The Unix second at which an imported RDB was begun, or the last that an AOF records, if it says. */
  savedAt?: number;
  keys: number;
  /** Of an import: the lowest database that got keys. */
  firstDb?: number;
  /** Keys that had expired, and were left out. */
  expired: number;
  expiredFields: number;
  /** Keys that gave way to the file's keys of the same name. */
  replaced: number;
  libraries: number;
  skipped: ModuleKeys;
  warnings: Warning[];
}

interface CommonOptions {
  onProgress?(progress: Progress): void;
  /** Cancels it, unless it is an import that is already being saved. */
  signal?: AbortSignal;
}

export interface ImportOptions extends CommonOptions {
  /** Empties the database first. Otherwise the file adds to it, and its keys win. */
  replace?: boolean;
  /** Leaves out the keys of modules that Glasskey lacks, which otherwise fail the import. */
  skipModules?: boolean;
  /** Leaves out the unfinished end of an AOF that was cut short, which otherwise fails the import. */
  allowTruncated?: boolean;
}

export interface ExportOptions extends CommonOptions {
  /** RDB by default. */
  format?: Format;
  /** Called at the end. Its warnings say whether Redis will need a module to load the file. */
  onReport?(report: Report): void;
}

type Content = Uint8Array | ArrayBuffer | Blob;

/** A file's content, or the parts of a multi-part AOF with their names. */
export type Source = Content | Iterable<File | { name: string; bytes: Content }>;

interface Failure {
  cause: string | Record<string, unknown>;
  file: string;
  byte?: number;
  line?: number;
}

/** An import that fails has changed nothing. */
export class TransferError extends Error {
  override name = "TransferError";
  /** The cause: `truncated`, `checksum`, `damaged`, `command`, `modules`, `fileTooLarge`, `dataTooLarge` and so on. */
  readonly code: string;
  readonly file: string | undefined;
  /** Counted from 0. */
  readonly byte: number | undefined;
  /** Counted from 1. */
  readonly line: number | undefined;
  readonly modules: ModuleKeys | undefined;

  constructor(message: string, { cause, file, byte, line }: Failure) {
    super(message);
    this.code = typeof cause === "string" ? cause : Object.keys(cause).join();
    this.file = file || undefined;
    this.byte = byte;
    this.line = line;
    this.modules = typeof cause === "string" ? undefined : (cause.modules as ModuleKeys | undefined);
  }
}

export type News =
  | string
  | {
      want?: { file: number; start: number; end: number };
      progress?: Progress;
      piece?: { bytes: Uint8Array; progress: Progress };
      done?: Report;
      failed?: { failure: Failure; message: string };
    };

/** `transfer` lists buffers that nothing else uses. */
type Post = (id: number, order: unknown, transfer?: ArrayBuffer[]) => void;

interface Part {
  name: string;
  size: number;
  /** What the engine wants next, which it is then free to keep. */
  read(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
}

type Given = { name: string; content: Uint8Array | Blob };

interface Job {
  hear(news: Exclude<News, string>): void;
  fail(reason: unknown): void;
}

/** No engine takes more than this in one import. */
const LARGEST = 2 ** 30;
/** `FEED` in web/host/src/transfers.rs. */
const FEED = 4 << 20;
const FORMATS: readonly unknown[] = ["rdb", "aof", "script"];

const sizeOf = ({ content }: Given) => (content instanceof Blob ? content.size : content.length);

function contentOf(value: unknown): Given["content"] | undefined {
  if (value instanceof Blob) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : undefined;
}

function given(value: unknown): Given {
  const { name = "", bytes } = Object(value);
  const content = contentOf(value) ?? contentOf(bytes);
  if (!content || typeof name !== "string") {
    throw new TypeError("import takes a file's content as a Uint8Array or a Blob, or a list of { name, bytes }");
  }
  return { name: name.replace(/^.*[/\\]/s, ""), content };
}

function partOf({ name, content }: Given, isRead: boolean): Part {
  if (content instanceof Blob) {
    const read = async (start: number, end: number) => new Uint8Array(await content.slice(start, end).arrayBuffer());
    return { name, size: content.size, read };
  }
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  for (let at = 0; isRead && at < content.length; at += FEED) pieces.push(content.slice(at, at + FEED));
  return { name, size: content.length, read: async () => pieces.shift() as Uint8Array<ArrayBuffer> };
}

/** Bytes are copied, so that the caller may use them again at once; unless they are sure to be refused unread. */
function partsOf(source: Source): Part[] {
  const isList = typeof source === "object" && !contentOf(source) && Symbol.iterator in Object(source);
  const files = (isList ? [...(source as Iterable<unknown>)] : [source]).map(given);
  const isRead = files.reduce((total, file) => total + sizeOf(file), 0) <= LARGEST;
  return files.map((file) => partOf(file, isRead));
}

/** A port carries 64-bit numbers as bigints, and none of these is large. */
function plain<T>(value: T): T {
  if (typeof value === "bigint") return Number(value) as T;
  if (Array.isArray(value)) return value.map(plain) as T;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([name, item]) => [name, plain(item)])) as T;
}

function checkOptions(options: unknown, flags: string[]): void {
  if (typeof options !== "object" || options === null) throw new TypeError("The options must be an object");
  const flag = flags.find((name) => !["boolean", "undefined"].includes(typeof Object(options)[name]));
  if (flag) throw new TypeError(`${flag} must be true or false`);
}

/** One database's transfers, which run in the order that they were asked for. */
export class Transfers {
  readonly #post: Post;
  readonly #jobs = new Map<number, Job>();
  #lastId = 0;
  /** Settles after the last one asked for. */
  #queue: Promise<unknown> | undefined;

  constructor(post: Post) {
    this.#post = post;
  }

  async import(source: Source, options: ImportOptions): Promise<Report> {
    checkOptions(options, ["replace", "skipModules", "allowTruncated"]);
    const { replace = false, skipModules = false, allowTruncated = false } = options;
    const parts = partsOf(source);
    const files = parts.map(({ name, size }) => ({ name, size }));
    return this.#inTurn(() =>
      this.#run({ import: { files, options: { replace, skipModules, allowTruncated } } }, options, parts, []),
    );
  }

  async export(options: ExportOptions): Promise<Uint8Array<ArrayBuffer>> {
    checkOptions(options, []);
    const { format = "rdb" } = options;
    if (!FORMATS.includes(format)) throw new TypeError('format must be "rdb", "aof" or "script"');
    const pieces: Uint8Array[] = [];
    const report = await this.#inTurn(() => this.#run({ export: { options: { format } } }, options, [], pieces));
    options.signal?.throwIfAborted();
    options.onReport?.(report);
    const file = new Uint8Array(pieces.reduce((total, piece) => total + piece.length, 0));
    let at = 0;
    for (const piece of pieces) {
      file.set(piece, at);
      at += piece.length;
    }
    return file;
  }

  /** With none ahead of it, it begins at once, and so ahead of later calls. */
  #inTurn(run: () => Promise<Report>): Promise<Report> {
    const outcome = this.#queue ? this.#queue.then(run) : run();
    const leave = () => {
      if (this.#queue === queue) this.#queue = undefined;
    };
    const queue = outcome.then(leave, leave);
    this.#queue = queue;
    return outcome;
  }

  async #run(order: object, { onProgress, signal }: CommonOptions, parts: Part[], pieces: Uint8Array[]) {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const total = parts.reduce((sum, part) => sum + part.size, 0);
    /** Only the engine can say whether a cancel came in time, so the reason waits for its answer. */
    let cancelled: { reason: unknown } | undefined;
    const cancel = (reason: unknown) => {
      cancelled ??= { reason };
      this.#try(id, "cancel");
    };
    const abort = () => cancel(signal?.reason);
    const feed = async (part: Part, start: number, end: number) => {
      const bytes = await part.read(start, end);
      this.#try(id, { feed: { bytes } }, [bytes.buffer]);
    };
    const show = (progress: Progress) => {
      try {
        if (!cancelled) onProgress?.(progress);
      } catch (error) {
        cancel(error);
      }
    };
    try {
      return await new Promise<Report>((resolve, reject) => {
        const hear: Job["hear"] = ({ want, progress, piece, done, failed }) => {
          if (want) feed(parts[want.file] as Part, want.start, want.end).catch(cancel);
          if (progress) show(progress);
          if (piece) pieces.push(piece.bytes);
          if (piece) show(piece.progress);
          if (done && parts.length > 0) show({ done: total, total });
          if (done) resolve(done);
          if (failed) reject(cancelled ? cancelled.reason : new TransferError(failed.message, failed.failure));
        };
        this.#jobs.set(id, { hear, fail: reject });
        signal?.addEventListener("abort", abort);
        this.#post(id, order);
      });
    } catch (error) {
      // An export whose moment could not be saved has failed, and is still being written.
      this.#try(id, "cancel");
      throw error;
    } finally {
      this.#jobs.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  /** A transport throws only once it has ended, and has then failed the job. */
  #try(...order: Parameters<Post>): void {
    try {
      this.#post(...order);
    } catch {}
  }

  hear({ id, news }: { id: number; news: News }): void {
    if (typeof news !== "string") this.#jobs.get(id)?.hear(plain(news));
  }

  /** The engine that had the transfers under way is gone. */
  fail(reason: Error | undefined): void {
    for (const job of this.#jobs.values()) job.fail(reason);
  }
}
