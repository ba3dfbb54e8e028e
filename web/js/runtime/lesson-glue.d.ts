// The build writes lesson-glue.js, wasm-bindgen's glue for lesson/.

export default function instantiate(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export function readLesson(file: Uint8Array): Uint8Array;
