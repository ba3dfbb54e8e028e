//! The HELP subcommand, which every container has, written from the table.

use super::flags::{LOADING, STALE};
use super::{Command, Outcome};
use crate::resp::{Args, Replied, Reply};
use crate::{Ctx, Error};
use glasskey_protocol::syntax;

impl Command {
    /// The row for `container|help`.
    pub const fn help(name: &'static str, since: &'static str) -> Self {
        Self::new(name, 2, help).flags(LOADING | STALE).doc(since, "O(1)", "List the subcommands.")
    }
}

fn help(_: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let container = super::find(args.named(0)).ok_or(Error::SYNTAX)?;
    Ok(out.recall(&container.help, &|out| _ = list_subcommands(&[container.subcommands], &args, out)))
}

/// The reply to the HELP in `args`.
pub fn list_subcommands(subcommands: &[&[Command]], args: &Args, out: &mut Reply) -> Outcome {
    let container = subcommands.iter().copied().flatten();
    out.array(1 + 2 * container.clone().count());
    let name = String::from_utf8_lossy(args.named(0)).to_ascii_uppercase();
    out.status(&format!("{name} <subcommand> [<arg> [value] [opt] ...]. Subcommands are:"));
    for command in container {
        let usage = syntax::parse(command.syntax).map(|grammar| grammar.to_string()).unwrap_or_default();
        out.status(format!("{} {usage}", command.own_name().to_ascii_uppercase()).trim_end());
        out.status(&format!("    {}", command.summary));
    }
    Ok(Replied)
}
