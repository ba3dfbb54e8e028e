//! DEBUG DIGEST and DIGEST-VALUE.

use crate::commands::prelude::*;

pub const ROWS: &[Command] = &[
    Command::new("digest", 2, |cx, _, out| Ok(out.status(&cx.digest().hex())))
        .summary("Get a fingerprint of all the data."),
    Command::new("digest-value", -2, digest_value).syntax("[key...]").summary("Get a fingerprint of each key's value."),
];

fn digest_value(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    out.array(args.len());
    for key in args {
        let mut digest = crate::persistence::digest::Digest::default();
        cx.keys().get(key).map(|object| digest.value(object));
        out.status(&digest.hex());
    }
    Ok(Replied)
}
