//! Tells what kind of thing each name in a Java file is.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use tree_sitter::Tree;

use crate::change::name_kind::{NameKind, is_sketched};
use crate::change::text::names;

/// The kinds of the names that occur both in `source` and in `lines`.
pub fn kinds<'a>(
    tree: &Tree,
    source: &str,
    lines: impl Iterator<Item = &'a str>,
) -> BTreeMap<String, NameKind> {
    let mut wanted: FxHashSet<&str> =
        lines.flat_map(names).map(|(_, name)| name).filter(|name| is_sketched(name)).collect();
    let mut kinds = BTreeMap::new();
    for (at, name) in names(source) {
        if !wanted.contains(name) {
            continue;
        }
        let Some(node) = tree.root_node().descendant_for_byte_range(at, at + name.len()) else { continue };
        let named = node.parent().filter(|parent| parent.child_by_field_name("name") == Some(node));
        let kind = match (node.kind(), named.map_or("", |parent| parent.kind())) {
            ("type_identifier", _) => NameKind::Class,
            ("identifier", "method_declaration" | "method_invocation") => NameKind::Method,
            ("identifier", "enum_constant") => NameKind::Constant,
            (
                "identifier",
                "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration",
            ) => NameKind::Class,
            ("identifier", "variable_declarator" | "formal_parameter")
                if NameKind::by_naming(name, false) != Some(NameKind::Constant) =>
            {
                NameKind::Variable
            }
            ("identifier", _) => NameKind::by_naming(name, false).unwrap_or(NameKind::Class),
            // In a comment or a string: a later use may tell.
            _ => continue,
        };
        wanted.remove(name);
        kinds.insert(name.to_owned(), kind);
    }
    kinds
}

#[cfg(test)]
mod tests {
    use super::super::{Grammar, Syntax};
    use super::*;

    #[test]
    fn kinds_come_from_the_syntax_tree() {
        let source = "/** Sums with addUp. */ class Ledger { static final int MAX_ROWS = 3; int RowCount; void addUp(URL baseUrl) {} }";
        let java = Grammar::of(&Syntax::of("A.java")).unwrap();
        let kinds = kinds(&java.parse(["", source]).unwrap()[1], source, [source].into_iter());
        let kinds: Vec<_> = kinds.iter().map(|(name, kind)| (name.as_str(), *kind)).collect();
        use NameKind::*;
        assert_eq!(
            kinds,
            [
                ("Ledger", Class),
                ("MAX_ROWS", Constant),
                ("RowCount", Variable),
                ("URL", Class),
                ("addUp", Method),
                ("baseUrl", Variable)
            ]
        );
    }
}
