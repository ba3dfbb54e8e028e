// Turns the table's rows into cases, by trying each form on the engine until it has real work to do.
//
// A case is `{label, row, most, prepare(server, count), steps(server, count)}`. `prepare` is not timed, and `steps`
// gives a list of commands for each of `count` steps.

import { KINDS, kindsFor, range } from "./data.js";
import { sceneFor } from "./scenes.js";
import { ask, Refusal } from "./wire.js";
import { ASKED, spell } from "./words.js";

const MOST = 1000;
/** How many elements a round's copies of a key may have between them. */
const COPIED = 200_000;

/** Each kind is built once, in a database of its own, and copied from there. */
async function copy(server, kind, size, from, names) {
  const original = `${kind} ${size.name} ${from}`;
  const [, exists] = await ask(server, "SELECT 9", ["EXISTS", original]);
  const building = exists ? [] : KINDS[kind](original, size, from);
  await ask(server, ...building, ...names.map((name) => ["COPY", original, name, "DB", 0]), "SELECT 0");
}

const flat = (terms) => terms.flatMap((term) => (term.repeated ? [term, ...flat(term.repeated)] : term));

/**
 * A plan says how a form is played. With `own`, each command has keys to itself; with `absent`, they do not exist;
 * with `fresh`, it names elements that the key lacks.
 */
function caseOf(plan) {
  const { row, form, size, kind, scene, own, absent } = plan;
  const needs = flat(form.terms).filter(({ name }) => name in ASKED);
  const { words, reach } = spell(plan, 0, {});
  const keys = ["key", "other"].filter((key) => kind && !absent && words.includes(own ? `${key}:0` : key));
  let most = scene.most ?? MOST;
  if (own) most = Math.min(most, Math.floor(COPIED / (/string|counter/.test(kind) ? size.bytes / 100 : size.elements)));
  else if ((kind && plan.changes) || scene.usesUp) most = Math.min(most, Math.floor(size.elements / reach / 4));
  return {
    row,
    label: [
      scene.steps ? row.name.toUpperCase().replace("|", " ") : form.label,
      kind && `(${absent ? "new " : ""}${kind})`,
    ]
      .filter(Boolean)
      .join(" "),
    most,
    isSized: Boolean(kind || scene.setup?.length || form.label.includes("message")),
    keepsState: !plan.changes && !scene.usesUp && row.group !== "scripting" && !scene.most,
    resized: (size) => caseOf({ ...plan, size }),
    async prepare(server, count) {
      await ask(
        server,
        "RESET",
        "CONFIG SET maxmemory-policy noeviction",
        "SELECT 1",
        "FLUSHDB SYNC",
        "SELECT 0",
        "FLUSHDB SYNC",
      );
      for (const key of keys) {
        const names = own ? range(count, (n) => `${key}:${n}`) : [key];
        await copy(server, kind, size, key === "key" ? 0 : size.elements / 2, names);
      }
      if (kind && needs.length) await copy(server, kind, size, 0, ["sample"]);
      for (const command of scene.setup?.(size, count) ?? []) await ask(server, command);
    },
    async steps(server, count) {
      const asked = {};
      for (const { name } of needs) {
        const [question, at] = ASKED[name](row);
        const [reply] = await ask(server, question);
        asked[name] = at ? reply[at] : reply;
      }
      const split = (line) => (Array.isArray(line) ? line : line.split(" "));
      return range(count, (n) => scene.steps?.(n).map(split) ?? [spell(plan, n, asked).words]);
    },
  };
}

/** What a read says when it has found nothing. */
const isEmpty = (reply) =>
  reply === null || reply === "" || reply < 0 || (Array.isArray(reply) && reply.every(isEmpty));

const changes = async (server) => (await ask(server, "INFO persistence"))[0].match(/changes_since_last_save:(\d+)/)[1];

/** Whether each of the first few commands changes the data; or, for a read, most of them find something. */
async function works(server, plan, candidate) {
  const count = Math.min(candidate.most, 8);
  await candidate.prepare(server, count);
  const steps = await candidate.steps(server, count);
  const mustChange = plan.kind && plan.changes && !plan.scene.mayChangeNothing;
  let found = 0;
  for (const step of steps) {
    const before = mustChange && (await changes(server));
    const [reply] = await ask(server, ...step);
    if (mustChange && before === (await changes(server))) return false;
    // A write that is timed as a read, such as SORT, must have more to say than that it did nothing.
    if (!isEmpty(reply) && (!plan.row.writes || (typeof reply !== "number" && reply?.[0] !== 0))) found++;
  }
  return !plan.kind || plan.changes || found > count / 2;
}

/** The ways to play a form on one of these kinds, the most usual first. */
function plans(row, kinds, size) {
  const reads = kinds.map((kind) => ({ kind }));
  if (!row.writes) return reads;
  const members = row.keyFlags.includes("insert") || row.name === "zadd" ? [true, false] : [false, true];
  // A round of writes would use up a small value, or make it large.
  const sharing = size.name === "small" ? [true] : [false, true];
  const writes = kinds.flatMap((kind) => sharing.flatMap((own) => members.map((fresh) => ({ kind, own, fresh }))));
  const creation = { kind: kinds[0], own: true, absent: true };
  return [...[...writes, creation].map((plan) => ({ ...plan, changes: true })), ...reads];
}

/** The row's cases at this size. A form that is an error, or finds nothing to do, has none. */
export async function casesOf(server, row, size) {
  const [scene, cases] = [sceneFor(row), []];
  let forms = scene.steps ? row.forms.slice(0, 1) : row.forms;
  // With no channel named, the first command would leave nothing for the rest.
  if (scene.usesUp) forms = forms.slice(-1);
  for (const form of forms) {
    const hasKeys = !scene.steps && flat(form.terms).some(({ type }) => type === "key");
    for (const kinds of hasKeys ? kindsFor(row, form) : [[undefined]]) {
      for (const way of hasKeys ? plans(row, kinds, size) : [{ changes: row.writes }]) {
        const plan = { row, form, size, scene, ...way };
        const candidate = caseOf(plan);
        const refused = (error) => (error instanceof Refusal ? false : Promise.reject(error));
        if (!(await works(server, plan, candidate).catch(refused))) continue;
        cases.push(candidate);
        break;
      }
    }
  }
  return cases;
}
