// JavaScript values to RESP and back. Nothing is rounded or garbled either way.

export type Argument = string | number | bigint | Uint8Array;

/** An integer past 2^53 is a bigint, and a string that is not UTF-8 is a Uint8Array. Maps come only after HELLO 3. */
export type Reply = string | number | bigint | boolean | null | Uint8Array | ReplyError | Reply[] | Map<Reply, Reply>;

/** An error reply. Its message is the server's text, such as `ERR syntax error`. */
export class ReplyError extends Error {
  override name = "ReplyError";
}

/** An argument ready to be written: bytes, or a string with one byte for each character. */
type Word = string | Uint8Array;
export type Command = Word[];

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Up to this length, a loop over characters beats a call to the encoder. */
const SHORT = 96;
const [CR, LF, ZERO, MINUS] = [13, 10, 48, 45];

function isShortAscii(text: string): boolean {
  if (text.length > SHORT) return false;
  let bits = 0;
  for (let index = 0; index < text.length; index++) bits |= text.charCodeAt(index);
  return bits < 128;
}

function toWord(argument: Argument): Word {
  if (typeof argument === "string") {
    if (isShortAscii(argument)) return argument;
    if (!argument.isWellFormed()) throw new TypeError("A string with half a surrogate pair has no UTF-8 form");
    return encoder.encode(argument);
  }
  if (typeof argument === "number") {
    // Past 2^53 JavaScript prints an integer with its last digits rounded.
    const isLong = Math.abs(argument) > Number.MAX_SAFE_INTEGER && Math.abs(argument) < 2 ** 64;
    return String(isLong ? BigInt(argument) : argument);
  }
  if (typeof argument === "bigint") return String(argument);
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

/** At least the bytes that `encode` writes. */
export function encodedBound(commands: readonly Command[]): number {
  let bound = 0;
  for (const words of commands) {
    bound += 16;
    for (const word of words) bound += 16 + word.length;
  }
  return bound;
}

function writeAscii(text: string, target: Uint8Array, at: number): number {
  for (let index = 0; index < text.length; index++) target[at + index] = text.charCodeAt(index);
  return at + text.length;
}

function endLine(target: Uint8Array, at: number): number {
  target[at] = CR;
  target[at + 1] = LF;
  return at + 2;
}

function writeHeader(tag: string, length: number, target: Uint8Array, at: number): number {
  target[at] = tag.charCodeAt(0);
  return endLine(target, writeAscii(String(length), target, at + 1));
}

/** Writes the commands from `start`, and returns where they end. */
export function encode(commands: readonly Command[], target: Uint8Array, start: number): number {
  let at = start;
  for (const words of commands) {
    at = writeHeader("*", words.length, target, at);
    for (const word of words) {
      at = writeHeader("$", word.length, target, at);
      if (typeof word === "string") writeAscii(word, target, at);
      else target.set(word, at);
      at = endLine(target, at + word.length);
    }
  }
  return at;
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
    const [bytes, start] = [this.#bytes, this.#at];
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
