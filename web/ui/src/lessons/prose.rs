//! Draws a lesson's prose.

use crate::i18n::Language;
use glasskey_protocol::lesson::{Node, Prose, Tag};
use yew::prelude::*;

pub fn prose(prose: &Prose, language: Language) -> Html {
    nodes(&prose[language.pick(0, 1)])
}

fn nodes(nodes: &[Node]) -> Html {
    nodes.iter().map(node).collect()
}

fn node(node: &Node) -> Html {
    let (tag, children) = match node {
        Node::Text(text) => return text.into(),
        Node::Element(tag, children) => (tag, nodes(children)),
    };
    let name = match tag {
        Tag::Link(href) => {
            let (target, rel) = (!href.starts_with('#')).then_some(("_blank", "noopener noreferrer")).unzip();
            return html! { <a href={href.clone()} {target} {rel}>{children}</a> };
        }
        Tag::Numbers(start) => return html! { <ol start={start.to_string()}>{children}</ol> },
        Tag::Break => return html! { <br /> },
        Tag::Table => "table",
        Tag::Paragraph => "p",
        Tag::Heading => "h4",
        Tag::Quotation => "blockquote",
        Tag::Listing => "pre",
        Tag::Bullets => "ul",
        Tag::Item => "li",
        Tag::Row => "tr",
        Tag::Header => "th",
        Tag::Cell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Code => "code",
    };
    html! { <@{name}>{children}</@> }
}
