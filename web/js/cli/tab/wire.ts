// What the command and its tab say over their WebSocket. A text message is one of the objects below, in JSON. A binary
// one is a connection's number, in four bytes, and then its bytes.

/** Where the tab's modules are served, and where its WebSocket attaches. */
export const BRIDGE_PATH = "/bridge/";
/** The close code for a tab whose place another has taken. */
export const REPLACED = 4000;
/** Connections are numbered from here, clear of the page's own. */
export const FIRST_CLIENT = 2 ** 31;
/** `SOCKET_STEP` in protocol/src/message.rs. */
export const STEP = 64 << 10;

/** The workspace that programs use. A temporary one has no name. */
export type Binding = { id: string; name?: string };

/** Requests of protocol/src/message.rs. */
export type Request = {
  accept?: { client: number; remote: string; local: string };
  delivered?: { client: number; bytes: number };
  finish?: { client: number };
  disconnect?: { client: number };
};

/** `key` lets the same tab attach again after a reload. */
export type ToTab = Request & { welcome?: { key: string; port: number; binding?: Binding } };

/** Why an attached tab takes no connections. */
export type Pause = "elsewhere" | "stopped";

/** `serving` and `paused` each end every connection so far. */
export type FromTab = {
  serving?: Binding;
  paused?: Pause;
  taken?: { client: number; bytes: number };
  closed?: { client: number };
};

export function frame(client: number, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const message = new Uint8Array(4 + bytes.length);
  new DataView(message.buffer).setUint32(0, client);
  message.set(bytes, 4);
  return message;
}

export function unframe(message: Uint8Array): [client: number, bytes: Uint8Array] {
  return [new DataView(message.buffer, message.byteOffset, message.length).getUint32(0), message.subarray(4)];
}
