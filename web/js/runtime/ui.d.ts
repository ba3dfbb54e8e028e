// The build writes ui.js, wasm-bindgen's glue for web/ui.

export default function instantiate(source: { module_or_path: URL }): Promise<WebAssembly.Exports>;

export function mount(target: Element | ShadowRoot, options: object): { unmount(): void };

export function mountExample(
  host: Element,
  options: object,
  look: object,
): { update(look: object): void; unmount(): void };
