// JavaScript values to RESP and back. Nothing is rounded or garbled either way.

export type Argument = string | number | bigint | Uint8Array;

/** An integer past 2^53 is a bigint, and a string that is not UTF-8 is a Uint8Array. Maps come only after HELLO 3. */
export type Reply = string | number | bigint | boolean | null | Uint8Array | ReplyError | Reply[] | Map<Reply, Reply>;

/** An error reply. Its message is the server's text, such as `ERR syntax error`. */
export class ReplyError extends Error {
  override name = "ReplyError";
}

/** An argument ready to be written: bytes, or a short and well-formed string. */
type Word = string | Uint8Array;
export type Command = Word[];

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Up to this length, a loop over characters beats a call to the encoder. */
const SHORT = 96;
const [CR, LF, ZERO, MINUS, BULK, ARRAY] = [13, 10, 48, 45, 36, 42];

function toWord(argument: Argument): Word {
  if (typeof argument === "string") {
    if (!argument.isWellFormed()) throw new TypeError("A string with half a surrogate pair has no UTF-8 form");
    return argument.length > SHORT ? encoder.encode(argument) : argument;
  }
  if (typeof argument === "number") {
    // Past 2^53 JavaScript prints an integer with its last digits rounded.
    const isLong = Math.abs(argument) > Number.MAX_SAFE_INTEGER && Math.abs(argument) < 2 ** 64;
    return String(isLong ? BigInt(argument) : argument);
  }
  if (typeof argument === "bigint") return toWord(String(argument));
  if (argument instanceof Uint8Array) return argument;
  const kind = argument === null ? "null" : Array.isArray(argument) ? "an array" : typeof argument;
  throw new TypeError(`An argument must be a string, number, bigint or Uint8Array, not ${kind}`);
}

export function toCommand(command: readonly Argument[]): Command {
  if (!Array.isArray(command) || command.length === 0) throw new TypeError("A command is a list of one or more words");
  const words = new Array<Word>(command.length);
  for (let index = 0; index < command.length; index++) words[index] = toWord(command[index]);
  return words;
}

const wordBound = (word: Word) => (typeof word === "string" ? 8 + 3 * word.length : 16 + word.length);

/** At least the bytes that `encode` writes. */
export function encodedBound(commands: readonly Command[]): number {
  return commands.reduce((bound, words) => words.reduce((sum, word) => sum + wordBound(word), bound + 16), 0);
}

function endLine(target: Uint8Array, at: number): number {
  target[at] = CR;
  target[at + 1] = LF;
  return at + 2;
}

function writeDigits(number: number, target: Uint8Array, start: number): number {
  const at = number < 10 ? start : writeDigits(Math.floor(number / 10), target, start);
  target[at] = ZERO + (number % 10);
  return at + 1;
}

function writeHeader(tag: number, length: number, target: Uint8Array, at: number): number {
  target[at] = tag;
  return endLine(target, writeDigits(length, target, at + 1));
}

function writeBytes(word: Uint8Array, target: Uint8Array, start: number): number {
  const at = writeHeader(BULK, word.length, target, start);
  target.set(word, at);
  return endLine(target, at + word.length);
}

function writeText(word: string, target: Uint8Array, start: number): number {
  const { length } = word;
  const at = writeHeader(BULK, length, target, start);
  for (let index = 0; index < length; index++) {
    const code = word.charCodeAt(index);
    if (code > 127) return writeBytes(encoder.encode(word), target, start);
    target[at + index] = code;
  }
  return endLine(target, at + length);
}

function writeCommand(words: Command, target: Uint8Array, start: number): number {
  let at = writeHeader(ARRAY, words.length, target, start);
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    at = typeof word === "string" ? writeText(word, target, at) : writeBytes(word, target, at);
  }
  return at;
}

/** Writes the commands from `start`, and returns where they end. */
export function encode(commands: readonly Command[], target: Uint8Array, start: number): number {
  return commands.reduce((at, words) => writeCommand(words, target, at), start);
}

function utf8(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Reads the whole replies that lie between two offsets. They keep no reference to the bytes. */
export class Replies {
  readonly #bytes: Uint8Array;
  readonly #start: number;
  readonly #end: number;
  #at: number;
  /** All the bytes as one string if they are ASCII, since one call to the decoder costs more than many slices. */
  #ascii: string | false | undefined;

  constructor(bytes: Uint8Array, start: number, end: number) {
    this.#bytes = bytes;
    this.#start = start;
    this.#end = end;
    this.#at = start;
  }

  /** The next reply, passing over pushes. */
  next(): Reply | undefined {
    while (this.#at < this.#end) {
      const isPush = this.#bytes[this.#at] === 62;
      const reply = this.#value();
      if (!isPush) return reply;
    }
    return undefined;
  }

  #value(): Reply {
    const tag = String.fromCharCode(this.#bytes[this.#at++] ?? 0);
    switch (tag) {
      case "$":
        return this.#bulk(0);
      case ":":
      case "(":
        return this.#integer();
      case "+":
        return this.#line();
      case "-":
        return new ReplyError(this.#line());
      case "*":
      case "~":
      case ">":
        return this.#items(Number(this.#integer()));
      case "%": {
        const map = new Map<Reply, Reply>();
        for (let left = Number(this.#integer()); left > 0; left--) map.set(this.#value(), this.#value());
        return map;
      }
      case "=":
        return this.#bulk("txt:".length);
      case ",":
        return Number(this.#line().replace("inf", "Infinity"));
      case "#":
        return this.#line() === "t";
      case "_":
        this.#line();
        return null;
      default:
        throw new Error(`A reply began with ${JSON.stringify(tag)}`);
    }
  }

  #items(count: number): Reply[] | null {
    if (count < 0) return null;
    const items: Reply[] = [];
    while (items.length < count) items.push(this.#value());
    return items;
  }

  #line(): string {
    const bytes = this.#bytes;
    const start = this.#at;
    if (bytes[start] === 79 && bytes[start + 1] === 75 && bytes[start + 2] === CR) {
      this.#at += 4;
      return "OK";
    }
    const end = bytes.indexOf(CR, start);
    this.#at = end + 2;
    return lenientDecoder.decode(bytes.subarray(start, end));
  }

  #integer(): number | bigint {
    const bytes = this.#bytes;
    const negative = bytes[this.#at] === MINUS;
    let at = negative ? this.#at + 1 : this.#at;
    let magnitude = 0;
    for (let byte = bytes[at] ?? CR; byte !== CR; byte = bytes[++at] ?? CR) magnitude = magnitude * 10 + (byte - ZERO);
    if (magnitude > Number.MAX_SAFE_INTEGER) return BigInt(this.#line());
    this.#at = at + 2;
    return negative ? -magnitude : magnitude;
  }

  #bulk(prefix: number): string | Uint8Array | null {
    const length = Number(this.#integer());
    if (length < 0) return null;
    const start = this.#at + prefix;
    const end = this.#at + length;
    this.#at = end + 2;
    if (this.#ascii === undefined) {
      const size = this.#end - this.#start;
      const text = size < 1 << 24 && utf8(this.#bytes.subarray(this.#start, this.#end));
      this.#ascii = typeof text === "string" && text.length === size && text;
    }
    if (this.#ascii) return this.#ascii.slice(start - this.#start, end - this.#start);
    const bytes = this.#bytes.subarray(start, end);
    return utf8(bytes) ?? bytes.slice();
  }
}
