use yew::prelude::*;

#[component]
pub fn Inspector() -> Html {
    Html::default()
}
