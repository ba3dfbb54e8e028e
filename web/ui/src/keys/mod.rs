use yew::prelude::*;

#[component]
pub fn KeyBrowser() -> Html {
    Html::default()
}
