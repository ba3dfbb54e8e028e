// The engine's command table, as COMMAND and COMMAND DOCS give it, and the forms that each row's syntax allows.

import { ask } from "./wire.js";

const fields = (flat = []) => Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1]]])));

/**
 * The plainest spelling of these arguments, and then one for each option or alternative. A spelling is a list of
 * terms: `{token}`, `{name, type}` or `{repeated: terms}`.
 */
function spellings(list = []) {
  const parts = list.map((flat) => spellingsOfOne(fields(flat)));
  const spell = (varied, terms) => parts.flatMap((part, at) => (at === varied ? terms : part[0]));
  return [spell(), ...parts.flatMap((part, at) => part.slice(1).map((terms) => spell(at, terms)))];
}

function spellingsOfOne({ name, type, token, flags = [], arguments: inner }) {
  let all = [type === "pure-token" ? [] : [{ name, type, after: token }]];
  if (type === "block") all = spellings(inner);
  if (type === "oneof") all = inner.flatMap((flat) => spellingsOfOne(fields(flat)));
  const repeats = flags.includes("multiple") && !flags.includes("multiple_token") && type !== "oneof";
  all = all.map((terms) => [...(token ? [{ token }] : []), ...(repeats ? [{ repeated: terms }] : terms)]);
  return flags.includes("optional") ? [[], ...all] : all;
}

const show = (terms) => terms.map(({ token, name, repeated }) => token ?? name ?? `${show(repeated)}...`).join(" ");

/** Every command and subcommand that can be called by itself. */
export async function readTable(server) {
  const [commands, docs] = await ask(server, "COMMAND", "COMMAND DOCS");
  const rows = (list, docs) =>
    list.flatMap(([name, arity, flags, , , , , tips, keys, children]) => {
      const { group, complexity = "", arguments: syntax, subcommands } = fields(docs[name]);
      const head = name.split("|").map((word) => ({ token: word.toUpperCase() }));
      const forms = spellings(syntax).map((terms) => [...head, ...terms]);
      const row = {
        name,
        group,
        complexity,
        tips,
        writes: flags.includes("write"),
        keyFlags: keys.flatMap((spec) => fields(spec).flags),
        forms: forms.map((terms) => ({ terms, label: show(terms) })),
      };
      return [...(children.length && arity === -2 ? [] : [row]), ...rows(children, fields(subcommands))];
    });
  return rows(commands, fields(docs));
}
