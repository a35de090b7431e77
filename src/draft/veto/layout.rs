//! Checks that a change of layout or comments is called one, and that no other change is.

use super::Veto;
use super::sentence::Sentence;
use crate::change::Content;
use crate::change::facts::{Cosmetic, Fact};
use crate::change::text::is_one_of;

pub const LAYOUT_WORDS: &str = "format reformat formatting whitespace space spaces spacing indent reindent indentation style \
    newline blank wrap rewrap quotes import imports order lint prettier align \
    table comma semicolon semicolons mark";
pub const COMMENT_WORDS: &str = "comment comments doc docs document documentation docstring docstrings javadoc typo typos note \
    explain clarify todo link links copyright license licence spelling wording describe description mention example examples \
    grammar reword correct header annotation suppress silence ignore lint deprecate mark type types warning tag directive pragma pragmas notes jsdoc todos";

impl Veto<'_> {
    pub(super) fn mistakes_layout(&self, sentence: &Sentence) -> bool {
        let Some(kinds) = self.cosmetic_kinds() else {
            let has_no_layout = !self.facts.is_empty() && !self.facts.iter().any(|fact| fact.is_cosmetic());
            return sentence.starts_with("reformat reindent") && has_no_layout && self.change.is_explained();
        };
        let says = |words: &str| {
            sentence.words.iter().flat_map(|word| word.split('-')).any(|word| is_one_of(word, words))
        };
        let omits_layout = sentence.is_whole && !says(LAYOUT_WORDS);
        if kinds.contains(&Cosmetic::Comments) {
            return omits_layout && !says(COMMENT_WORDS);
        }
        let invents_reordering =
            sentence.starts_with("sort reorder move") && !kinds.contains(&Cosmetic::ImportOrder);
        invents_reordering
            || sentence.starts_with("replace rename")
            || (omits_layout && !kinds.iter().any(|kind| says(own_words(*kind))))
    }

    /// The cosmetic change of each file that is not generated, if all of them have one.
    fn cosmetic_kinds(&self) -> Option<Vec<Cosmetic>> {
        let files = self.change.files.iter().filter(|file| file.content != Content::Generated);
        let kinds: Vec<Cosmetic> =
            files.map(|file| file.facts.iter().find_map(Fact::cosmetic)).collect::<Option<_>>()?;
        (!kinds.is_empty()).then_some(kinds)
    }
}

/// The words that tell of one kind of layout, and would be false of the others.
fn own_words(kind: Cosmetic) -> &'static str {
    match kind {
        Cosmetic::LineEndings { .. } => "endings crlf lf",
        Cosmetic::NotebookOutputs { .. } => "output outputs run rerun",
        Cosmetic::Formatting => "line lines",
        Cosmetic::CommentLayout => "line lines comment comments",
        _ => "",
    }
}
