// `glasskey check`: finds, reads and writes the files. What is done to their text is in check/.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap, parseArgs } from "node:util";
import { findPages, HTML } from "./check-pages.js";
import { CheckServer } from "./check-server.js";

const DIST = new URL("../../dist/", import.meta.url);
const COUNTS = ["transcripts", "replies", "wrong", "errors", "warnings", "updated"] as const;

type Counts = Record<(typeof COUNTS)[number], number>;

/** check/src/wasm.rs */
interface Checker {
  initSync(source: { module: Uint8Array }): void;
  check(
    path: string,
    page: string,
    isHtml: boolean,
    update: boolean,
    server: CheckServer,
  ): Counts & { findings: string; page: string | undefined; free(): void };
}

function complain(path: string, error: unknown): void {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  const reason = code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "not UTF-8 text" : getSystemErrorMap().get(errno)?.[1];
  console.error(`glasskey: ${path}: ${reason ?? message}`);
  process.exitCode = 2;
}

/** Whatever happens, the file has either its old text or its new. */
function replace(path: string, text: string): void {
  const real = fs.realpathSync.native(path);
  const draft = join(dirname(real), `.glasskey-${randomUUID()}`);
  fs.accessSync(real, fs.constants.W_OK);
  try {
    fs.writeFileSync(draft, text, { flag: "wx", flush: true });
    fs.chmodSync(draft, fs.statSync(real).mode);
    fs.renameSync(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

function summary(total: Counts, files: number): string {
  const place = counted(files, "file");
  if (total.transcripts === 0) {
    return `No transcripts found in ${place}. A transcript is a code block marked redis, a block with a redis-cli prompt, or a <glasskey-console>.`;
  }
  const outcomes = [
    total.updated && `${total.updated} updated`,
    total.wrong ? `${total.wrong} wrong` : "none wrong",
    total.errors && counted(total.errors, "error"),
    total.warnings && counted(total.warnings, "warning"),
  ];
  const replies = counted(total.replies, "reply", "replies");
  return `Checked ${replies} in ${counted(total.transcripts, "transcript")} in ${place}: ${outcomes.filter(Boolean).join(", ")}.`;
}

export async function check(words: string[]): Promise<void> {
  const options = { update: { type: "boolean" }, strict: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args: words, options, allowPositionals: true });
  if (positionals.length === 0) {
    throw Object.assign(new Error("check needs a file or a folder"), { code: "ERR_PARSE_ARGS_MISSING" });
  }
  const checker: Checker = await import(new URL("check/glasskey-check.js", DIST).href);
  checker.initSync({ module: fs.readFileSync(new URL("check/glasskey-check_bg.wasm", DIST)) });
  const server = await CheckServer.load(DIST);

  const total = Object.fromEntries(COUNTS.map((name) => [name, 0])) as Counts;
  const { paths, generated, unreadable } = findPages(positionals, complain);
  for (const path of generated) console.log(`${path}: passed over, since a generator wrote it. Name it to check it.\n`);
  for (const path of unreadable) console.log(`${path}: warning: not checked: only Markdown and HTML are read\n`);
  total.warnings += unreadable.length;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let files = 0;
  for (const path of paths) {
    try {
      const text = decoder.decode(fs.readFileSync(path));
      const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
      const outcome = checker.check(path, text.slice(mark.length), HTML.test(path), values.update ?? false, server);
      const { page } = outcome;
      if (page !== undefined) replace(path, mark + page);
      process.stdout.write(outcome.findings);
      for (const name of COUNTS) total[name] += outcome[name];
      outcome.free();
      files++;
    } catch (error) {
      complain(path, error);
      // After a trap, neither module's memory can be trusted.
      if (error instanceof WebAssembly.RuntimeError) return;
    }
  }
  if (files > 0 || !process.exitCode) console.log(summary(total, files));
  const isDoubtful = total.warnings > 0 || total.transcripts === 0;
  if (total.wrong + total.errors > 0 || (values.strict && isDoubtful)) process.exitCode ??= 1;
}
