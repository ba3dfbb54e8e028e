//! Importing and exporting files.

mod export;
mod import;
mod picking;

use crate::rest::later;
use crate::spaces::{Ask, use_spaces};
use yew::prelude::*;

/// The dialogs for importing and exporting, and the drop zone. They outlast a switch of workspace.
#[component]
pub fn Files() -> Html {
    let exporting = use_spaces().asked() == Some(Ask::Export);
    html! {
        <>
            <import::Import />
            if exporting {
                {later(|| html! { <export::Export /> })}
            }
        </>
    }
}

/// One stage of a dialog. A new one is built afresh, so that the focus starts on its own first control.
fn stage(key: &'static str, dialog: Html) -> Html {
    html! { <><key={key}>{dialog}</></> }
}
