//! Writes a [`Layout`] as the Markdown tables of `docs/keys.md`.

use super::{Key, Layout, ValueKind};

pub fn text(layout: &Layout) -> String {
    let (mut page, mut listed): (String, Vec<(&Key, String)>) = Default::default();
    for Layout { section, keys, .. } in layout.all() {
        let title = if section.table.is_empty() { "Top level".into() } else { format!("`{}`", section.header()) };
        let limit =
            section.max_items.map(|max| format!(" There can be at most {max} of these tables.")).unwrap_or_default();
        let first_listing =
            |key: &Key| listed.iter().find(|(other, _)| (other.name, other.help()) == (key.name, key.help()));
        // If six or more keys are already listed under earlier tables, the page only names them.
        let mut shared: Vec<_> = keys.iter().filter_map(|key| first_listing(key)).collect();
        if shared.len() < 6 {
            shared.clear();
        }
        let own: Vec<&Key> =
            keys.iter().copied().filter(|key| shared.is_empty() || first_listing(key).is_none()).collect();
        let mut also = String::new();
        for group in shared.chunk_by(|a, b| a.1 == b.1) {
            let names: Vec<_> = group.iter().map(|(key, _)| format!("`{}`", key.name)).collect();
            also += &format!(" It also takes these keys of {}: {}.", group[0].1, names.join(", "));
        }
        page += &format!("\n## {title}\n\n{}{limit}{also}\n\n", section.help);
        page += "| key | takes | default | meaning |\n|---|---|---|---|\n";
        page.extend(own.iter().flat_map(|key| std::iter::once(*key).chain(key.members)).map(row));
        listed.extend(own.into_iter().map(|key| (key, title.clone())));
    }
    page
}

fn row(key: &Key) -> String {
    let name = match key.name.split_once('.') {
        Some((_, member)) => format!("&emsp;{member}"),
        None if key.is_required() => format!("**`{}`**", key.name),
        None => format!("`{}`", key.name),
    };
    let default = key.default().map(|default| format!("`{default}`")).unwrap_or_default();
    format!("| {name} | {} | {default} | {} |\n", accepted_values(key.file.kind, key), key.help().replace('|', "\\|"))
}

fn accepted_values(kind: ValueKind, key: &Key) -> String {
    let (min, max) = key.bounds().into_inner();
    let number = |number: f64| if number.abs() < 1e9 { number.to_string() } else { format!("{number:.1e}") };
    let range = if min <= -1e12 { "any number".into() } else { format!("{} to {}", number(min), number(max)) };
    let range = format!("{range} {}", key.unit).trim_end().to_owned();
    match kind {
        ValueKind::Number => range,
        ValueKind::Integer => format!("a whole number, {range}"),
        ValueKind::Flag => "true or false".into(),
        ValueKind::Text => "text".into(),
        ValueKind::Choice(names) => names().iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", "),
        ValueKind::Pair if key.members.is_empty() => format!("a pair of numbers, each {range}"),
        ValueKind::Pair => "a pair of numbers".into(),
        ValueKind::Count => "a count, or a range `[min, max]`".into(),
        ValueKind::List(item) => {
            format!("a list of up to {} items: {}", key.file.max_items, accepted_values(*item, key))
        }
        ValueKind::Texts => "text, or a list of texts".into(),
        ValueKind::TextsByName => "a table of names, each with a text".into(),
        ValueKind::ValuesByName => "a table of names, each with any value".into(),
        ValueKind::TablesByName => "a table of names, each with a table".into(),
        ValueKind::Any => "a value, or a range `[min, max]`".into(),
        ValueKind::Table => "a table".into(),
    }
}
