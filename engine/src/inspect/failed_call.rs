//! What a console's command met when it failed, which the page needs in order to explain the error.

use super::living;
use crate::Ctx;
use crate::clients::secrets::redacted;
use crate::error::Error;
use crate::resp::Args;
use crate::table::Row;
use crate::types::ValueRef;
use glasskey_protocol::message::{FailedCall, KeyFact};
use glasskey_protocol::view::Excerpt;

impl Ctx {
    #[cold]
    pub(crate) fn note_failed_call(&mut self, row: &Row, words: &Args<'_>, error: &Error) {
        let scripted = self.scripts.running;
        let client = self.client();
        if client.label.is_none() {
            return;
        }
        // Of the calls that fail in a script, only the last can be what ended it.
        client.failed_calls.pop_if(|last| last.scripted && scripted);
        if client.failed_calls.len() >= FailedCall::MOST || words.size() > FailedCall::LONGEST {
            return;
        }
        let fact = |&(key, _): &(&[u8], _)| {
            let object = living(self, self.db, key)?;
            let text = match object.value() {
                ValueRef::String(string) => Excerpt::cut(&string.text(), 64),
                _ => Excerpt::default(),
            };
            Some(KeyFact { key: key.to_vec().into(), kind: object.kind().name().into(), text })
        };
        let failed_call = FailedCall {
            words: redacted(row, words.clone()).map(|word| word.to_vec().into()).collect(),
            error: error.text()[..error.text().len().min(FailedCall::LONGEST)].to_vec().into(),
            keys: row.find_keys(words.clone()).iter().filter_map(fact).collect(),
            scripted,
        };
        self.client().failed_calls.push(failed_call);
    }
}
