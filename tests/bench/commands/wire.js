// RESP for whole commands and replies. A string here holds one byte in each character, so DUMP's payloads survive.

export function encode(commands) {
  const bulk = (word) => `$${String(word).length}\r\n${word}\r\n`;
  return Buffer.from(commands.map((words) => `*${words.length}\r\n${words.map(bulk).join("")}`).join(""), "latin1");
}

export class Refusal extends Error {}

/**
 * Every reply in these pieces. A map is a flat array, and an error anywhere throws a `Refusal`. With `isLiteral`, errors
 * and numbers are left as their lines, such as `:1`.
 */
export function decode(pieces, isLiteral = false) {
  const text = Buffer.concat(pieces).toString("latin1");
  let at = 0;
  const next = () => {
    const end = text.indexOf("\r\n", at);
    const [tag, line] = [text[at], text.slice(at + 1, end)];
    at = end + 2;
    if (isLiteral && "-:,".includes(tag)) return tag + line;
    if (tag === "-") throw new Refusal(line);
    if (tag === "+") return line;
    if (tag === ":" || tag === ",") return Number(line);
    if (tag === "_" || line === "-1") return null;
    if (tag !== "$" && tag !== "=") return Array.from({ length: line * (tag === "%" ? 2 : 1) }, next);
    at += Number(line) + 2;
    return text.slice(end + 2, at - 2);
  };
  const replies = [];
  while (at < text.length) replies.push(next());
  return replies;
}

/** Each command is an array of words, or a line to split at its spaces. */
export async function ask(server, ...commands) {
  const words = commands.map((command) => (Array.isArray(command) ? command : command.split(" ")));
  return decode(await server.exchange(encode(words), words.length));
}
