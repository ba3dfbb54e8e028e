// The build writes labs-glue.js, wasm-bindgen's glue for web/labs.

export default function instantiate(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Labs {
  open(name: string): void;
  openLink(bytes?: Uint8Array): void;
  link(): [name: string, bytes: Uint8Array<ArrayBuffer>] | [];
  order(bytes: Uint8Array): Uint8Array | undefined;
  request(port: number, node: number, request: unknown): void;
  events(): [port: number, event: unknown][];
}
