// What the Redis port does by itself: it drops HTTP, and answers with an error while there is no engine to ask.

import type { Socket } from "node:net";

/** Redis takes no longer inline command. */
const LONGEST_LINE = 64 << 10;
const REQUEST_LINE = /^\S+ (\/\S*|\*|\S+:\S+) HTTP\/\d(\.\d)?\r?\n/;
/** The two words on which Redis hangs up. */
const HTTP_WORD = /^(post|host:)\s/i;

/**
 * Gives `pass` a socket's bytes, unless they begin as HTTP does. Any web page can make a browser send that here, and
 * Redis's own guard would let `DEL /key HTTP/1.1` run first.
 */
export function screen(socket: Socket, pass: (bytes: Buffer) => void, onHttp: () => void): void {
  let start: Buffer | undefined = Buffer.alloc(0);
  socket.on("data", (bytes: Buffer) => {
    if (!start) return pass(bytes);
    start = Buffer.concat([start, bytes]);
    const line = start.toString("latin1", 0, start.indexOf("\n") + 1);
    if (REQUEST_LINE.test(line) || HTTP_WORD.test(line)) {
      socket.destroy();
      onHttp();
    } else if (line) {
      pass(start);
      start = undefined;
    } else if (start.length > LONGEST_LINE) socket.destroy();
  });
}

/**
 * Returns what answers each command in a socket's bytes with an error. The socket stays open, since a client that finds
 * it closed after its handshake reports only that.
 */
export function refuser(socket: Socket, error: string): (bytes: Buffer) => void {
  let [text, words, skipped] = ["", 0, 0];
  return (bytes) => {
    text += bytes.toString("latin1");
    let [at, commands] = [0, 0];
    for (;;) {
      const taken = Math.min(skipped, text.length - at);
      [at, skipped] = [at + taken, skipped - taken];
      if (taken > 0 && skipped === 0 && --words === 0) commands++;
      const end = text.indexOf("\n", at) + 1;
      if (end === 0) break;
      const line = text.slice(at, end);
      const count = Math.max(Number.parseInt(line.slice(1), 10) || 0, 0);
      at = end;
      if (words > 0) skipped = count + "\r\n".length;
      else if (line.startsWith("*")) words = count;
      else if (HTTP_WORD.test(line)) return void socket.destroy();
      else if (line.trim()) commands++;
    }
    text = text.slice(at);
    if (text.length > LONGEST_LINE || socket.writableLength > LONGEST_LINE) socket.destroy();
    else if (commands > 0) socket.write(`-ERR ${error}\r\n`.repeat(commands));
  };
}
