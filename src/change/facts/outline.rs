//! Parses code with tree-sitter. Each language has a file in `queries/`, and this reads all of them alike.
//!
//! A pattern captures `@comment`, `@string`, `@import`, or a definition by its kind with its `@name`
//! and any `@parameters`.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use tree_sitter::{InputEdit, Language, Node, Parser, Point, Query, QueryCursor, StreamingIterator, Tree};

use super::fact::ItemKind;
use super::source::{Class, Span};
use super::syntax::Syntax;
use crate::change::text::common_ends;

pub struct Grammar {
    extensions: &'static str,
    language: fn() -> Language,
    patterns: &'static str,
    /// Compiling takes milliseconds, so it waits until a file of the language has changed.
    query: OnceLock<Query>,
}

macro_rules! grammar {
    ($extensions:literal, $language:expr, $($file:literal),+) => {
        Grammar {
            extensions: $extensions,
            language: || $language.into(),
            patterns: concat!($(include_str!(concat!("queries/", $file, ".scm"))),+),
            query: OnceLock::new(),
        }
    };
}

static GRAMMARS: [Grammar; 13] = [
    grammar!("java", tree_sitter_java::LANGUAGE, "java"),
    grammar!("py pyi", tree_sitter_python::LANGUAGE, "python"),
    grammar!("js jsx mjs cjs", tree_sitter_javascript::LANGUAGE, "javascript"),
    grammar!("ts mts cts", tree_sitter_typescript::LANGUAGE_TYPESCRIPT, "javascript", "typescript"),
    grammar!("tsx", tree_sitter_typescript::LANGUAGE_TSX, "javascript", "typescript"),
    grammar!("go", tree_sitter_go::LANGUAGE, "go"),
    grammar!("rs", tree_sitter_rust::LANGUAGE, "rust"),
    grammar!("c", tree_sitter_c::LANGUAGE, "c"),
    grammar!("h cc cpp cxx c++ hh hpp", tree_sitter_cpp::LANGUAGE, "c", "cpp"),
    grammar!("cs", tree_sitter_c_sharp::LANGUAGE, "csharp"),
    grammar!("rb rake", tree_sitter_ruby::LANGUAGE, "ruby"),
    grammar!("php", tree_sitter_php::LANGUAGE_PHP, "php"),
    grammar!("kt", tree_sitter_kotlin_ng::LANGUAGE, "kotlin"),
];

/// A parser's recovery from errors can take far longer than parsing. It reports progress every hundred
/// steps, and is stopped after this many reports for each kilobyte of text.
const CHECKS_PER_KILOBYTE: usize = 40;

#[derive(Default)]
pub struct Outline<'a> {
    /// Comments and strings, in order and apart.
    pub spans: Vec<Span>,
    pub definitions: Vec<Definition<'a>>,
    /// The lines of each import.
    pub imports: Vec<Range<usize>>,
    /// Whether a grammar read the file without an error.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct Definition<'a> {
    pub kind: ItemKind,
    pub name: &'a str,
    pub name_line: usize,
    pub lines: Range<usize>,
    pub parameters: Vec<&'a str>,
}

impl Grammar {
    pub fn of(syntax: &Syntax) -> Option<&'static Self> {
        GRAMMARS.iter().find(|grammar| syntax.is(grammar.extensions))
    }

    /// The trees of the old text and the new. The second reuses all that the two have in common.
    pub fn parse(&self, [old, new]: [&str; 2]) -> Option<[Tree; 2]> {
        let mut parser = Parser::new();
        parser.set_language(&(self.language)()).expect("the grammar suits this tree-sitter");
        let mut parse = |text: &str, old_tree: Option<&Tree>| {
            let mut checks = CHECKS_PER_KILOBYTE * (1 + text.len() / 1000);
            let mut check = |_: &_| {
                checks = checks.saturating_sub(1);
                if checks == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let options = tree_sitter::ParseOptions::new().progress_callback(&mut check);
            parser.parse_with_options(
                &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
                old_tree,
                Some(options),
            )
        };
        let before = parse(old, None)?;
        let mut edited = before.clone();
        edited.edit(&difference(old.as_bytes(), new.as_bytes()));
        let after = parse(new, Some(&edited))?;
        Some([before, after])
    }

    fn query(&self) -> &Query {
        self.query.get_or_init(|| {
            Query::new(&(self.language)(), self.patterns).expect("the query suits its grammar")
        })
    }

    /// The comments, strings, imports and definitions that overlap the given bytes of `text`.
    pub fn outline<'a>(&self, tree: &Tree, text: &'a str, bytes: Range<usize>) -> Outline<'a> {
        let (query, mut cursor) = (self.query(), QueryCursor::new());
        let mut outline = Outline { is_certain: !tree.root_node().has_error(), ..Outline::default() };
        let lines = |node: Node| {
            node.start_position().row..node.end_position().row + usize::from(node.end_position().column > 0)
        };
        let mut matches = cursor.set_byte_range(bytes).matches(query, tree.root_node(), text.as_bytes());
        while let Some(found) = matches.next() {
            let captures =
                || found.captures().iter().map(|one| (query.capture_names()[one.index as usize], one.node));
            let part = |wanted: &str| captures().find(|(name, _)| *name == wanted).map(|(_, node)| node);
            let Some((label, node)) = captures().find(|(name, _)| !["name", "parameters"].contains(name))
            else {
                continue;
            };
            match (label, part("name")) {
                ("comment", _) => {
                    outline.spans.push(Span { range: node.byte_range(), class: Class::Comment })
                }
                ("string", _) => {
                    outline.spans.push(Span { range: node.byte_range(), class: string_class(node) })
                }
                ("import", _) => outline.imports.push(lines(node)),
                (_, Some(name)) => outline.definitions.push(Definition {
                    kind: kind(label),
                    name: text.get(name.byte_range()).unwrap_or_default().trim_matches('`'),
                    name_line: name.start_position().row,
                    lines: lines(node),
                    parameters: part("parameters").map_or(Vec::new(), |list| parameters(list, text)),
                }),
                _ => {}
            }
        }
        outline.spans.retain(|span| text.get(span.range.clone()).is_some());
        outline.spans.sort_by_key(|span| (span.range.start, usize::MAX - span.range.end));
        outline.spans.dedup_by(|inner, outer| inner.range.start < outer.range.end);
        // Two patterns may match one definition, with its parameters and without.
        outline.definitions.retain(|one| !one.name.is_empty() && !one.name.contains('\n'));
        outline.definitions.sort_by_key(|one| (one.name_line, one.name, usize::MAX - one.parameters.len()));
        outline.definitions.dedup_by_key(|one| (one.name_line, one.name));
        outline
    }
}

fn kind(label: &str) -> ItemKind {
    use ItemKind::*;
    let kinds = [Class, Interface, Type, Enum, Function, Constructor, Constant, Field];
    kinds.into_iter().find(|kind| kind.word() == label).expect("queries capture known kinds")
}

/// A long string that is a statement of its own is documentation, as in Python.
fn string_class(node: Node) -> Class {
    let is_statement = node.parent().is_some_and(|parent| parent.kind() == "expression_statement");
    let is_long =
        node.child(0).is_some_and(|quote| quote.kind() == "string_start" && quote.byte_range().len() >= 3);
    if is_statement && is_long { Class::Comment } else { Class::Text }
}

fn parameters<'a>(list: Node, text: &'a str) -> Vec<&'a str> {
    let name = |mut node: Node| loop {
        if node.kind() == "identifier" || node.kind() == "name" {
            return text.get(node.byte_range());
        }
        let field = ["name", "pattern", "declarator", "left"]
            .iter()
            .find_map(|field| node.child_by_field_name(field));
        node = field.or_else(|| node.named_child(0))?;
    };
    list.named_children(&mut list.walk()).filter_map(name).collect()
}

/// One edit that spans all that differs.
fn difference(old: &[u8], new: &[u8]) -> InputEdit {
    let (head, tail) = common_ends(old, new);
    let point = |before: &[u8]| Point {
        row: before.iter().filter(|&&byte| byte == b'\n').count(),
        column: before.iter().rev().take_while(|&&byte| byte != b'\n').count(),
    };
    let [old_end, new_end] = [old.len() - tail, new.len() - tail];
    InputEdit {
        start_byte: head,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: point(&old[..head]),
        old_end_position: point(&old[..old_end]),
        new_end_position: point(&new[..new_end]),
    }
}
