// Bytes to and from the text of a link: zlib, whose checksum shows a link that was cut short, in URL-safe base64.

/**
 * @param {Blob} blob
 * @param {number} longest
 * @returns {Promise<string | undefined>} Nothing if it would take more characters than `longest`.
 */
export async function pack(blob, longest) {
  const packed = await collect(blob.stream().pipeThrough(new CompressionStream("deflate")), (longest * 3) / 4);
  if (!packed) return undefined;
  const base64 = btoa(
    Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""),
  );
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Rejects if the text is damaged.
 * @param {string} text
 * @param {number} limit
 * @returns {Promise<Blob | undefined>} Nothing if it unpacks to more bytes than `limit`.
 */
export async function unpack(text, limit) {
  const packed = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  // Each piece is unpacked whole, and may grow a thousandfold.
  const pieces = new ReadableStream({
    start(controller) {
      for (let at = 0; at < packed.length; at += 4096) controller.enqueue(packed.subarray(at, at + 4096));
      controller.close();
    },
  });
  return collect(pieces.pipeThrough(new DecompressionStream("deflate")), limit);
}

/**
 * All of a stream, or nothing if it has more bytes than `limit`.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @param {number} limit
 */
export async function collect(stream, limit) {
  const [reader, parts] = [stream.getReader(), /** @type {BlobPart[]} */ ([])];
  for (let size = 0; size <= limit; ) {
    const { value } = await reader.read();
    if (!value) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}
