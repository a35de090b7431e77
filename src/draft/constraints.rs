//! What the search may write: the repository's style, no repeats, and nothing that the change lacks.

use super::DraftContext;
use super::claims::Claims;
use super::veto::Veto;
use super::well_formed::{dangles, is_closed, repeats};
use crate::change::text::{is_unprintable, words};
use crate::message::style::{Intent, is_type};
use crate::message::subject::split_prefix;
use crate::model::Model;
use crate::model::lexicon::{self, Lexicon};
use crate::model::sketch::Sketch;
use crate::model::vocabulary::{Token, Vocabulary};

pub struct Constraints<'a> {
    pub vocabulary: &'a Vocabulary,
    sketch: &'a Sketch,
    context: &'a DraftContext,
    claims: Claims<'a>,
    common_words: &'a Lexicon,
    own_words: Lexicon,
    /// Every draft starts with one of these, if there are any.
    openings: Vec<Vec<Token>>,
}

impl<'a> Constraints<'a> {
    pub fn new(
        context: &'a DraftContext,
        sketch: &'a Sketch,
        vocabulary: &'a Vocabulary,
        common_words: &'a Lexicon,
    ) -> Self {
        let required = context.style.prefixes.iter().filter(|_| context.style.needs_prefix());
        let starts = if context.typed.is_empty() { required.collect() } else { vec![&context.typed] };
        let openings = starts.iter().map(|start| sketch.encode(start.trim_end(), vocabulary)).collect();
        Self {
            vocabulary,
            sketch,
            context,
            claims: Claims::new(context),
            common_words,
            own_words: Lexicon::of(
                context.change.texts().chain(context.remarks()).chain([context.branch.as_str()]),
            ),
            openings,
        }
    }

    /// While a required prefix or what the user typed is being written, the only tokens that can come next.
    pub fn required(&self, written: &[Token]) -> Option<Vec<Token>> {
        if self.openings.is_empty() || self.openings.iter().any(|opening| written.starts_with(opening)) {
            return None;
        }
        let mut next: Vec<Token> = self
            .openings
            .iter()
            .filter_map(|opening| opening.strip_prefix(written)?.first().copied())
            .collect();
        next.sort_unstable();
        next.dedup();
        Some(next)
    }

    /// The text after one more token, if that spells anything.
    pub fn spelt(&self, text: &[u8], token: Token) -> Option<Vec<u8>> {
        let mut bytes = text.to_vec();
        self.sketch.spell(token, self.vocabulary, &mut bytes).then_some(bytes)
    }

    /// The text after one more token, if it can still become a valid subject.
    pub fn extend(&self, text: &[u8], token: Token) -> Option<Vec<u8>> {
        let bytes = self.spelt(text, token)?;
        let whole = match str::from_utf8(&bytes) {
            // The rest of the last character may follow.
            Err(error) if error.error_len().is_none() => str::from_utf8(&bytes[..error.valid_up_to()]),
            result => result,
        };
        let text = whole.ok()?.strip_prefix(' ')?;
        let typed = self.context.typed.as_str();
        let is_typed = !typed.is_empty() && typed.starts_with(text);
        (!self.context.is_constrained || is_typed || self.can_start_with(text)).then_some(bytes)
    }

    fn can_start_with(&self, text: &str) -> bool {
        let (style, typed) = (&self.context.style, self.context.typed.as_str());
        let padded = format!("{text} ");
        let (prefix, sentence) = split_prefix(&padded);
        let sentence = sentence.strip_suffix(' ').unwrap_or_default();
        // Prefixes are not checked against the change, and text that has no colon yet may become one.
        let may_be_prefix = || {
            prefix.is_empty()
                && style.prefixes.range(text.to_owned()..).next().is_some_and(|known| known.starts_with(text))
        };
        let is_tidy = !text.starts_with(' ')
            && !text.contains("  ")
            && !text.contains("**")
            && !text.contains(is_unprintable);
        // The user's own start need not be in the repository's style.
        let is_in_style = match typed {
            "" => style.allows(text),
            _ => text.starts_with(typed) && text.chars().count() <= style.room,
        };
        is_tidy && is_in_style && (may_be_prefix() || self.is_sound(sentence, false))
    }

    /// The subject, if it is valid as it stands.
    pub fn finished(&self, text: &[u8]) -> Option<String> {
        let text = str::from_utf8(text).ok()?.trim();
        let (prefix, sentence) = split_prefix(text);
        let is_whole = sentence.contains(char::is_alphanumeric)
            && text.len() > self.context.typed.len()
            && !text.ends_with([':', ','])
            && (!prefix.is_empty() || !self.context.style.needs_prefix() || !self.context.typed.is_empty());
        let is_valid = || {
            is_closed(text)
                && !dangles(sentence)
                && is_whole
                && !self.context.used_subjects.contains(&words(text))
                && self.is_sound(sentence, true)
        };
        (!self.context.is_constrained || is_valid()).then(|| text.to_owned())
    }

    /// A branch's first subject, or the user's hint, if the search could have written it.
    pub fn ready_made(&self) -> Option<String> {
        let DraftContext { request, hint, style, change, history, .. } = self.context;
        match request.as_ref().and_then(|request| request.commits.first()) {
            _ if hint.contains(' ') => {
                self.spell_out(&(style.prefix_for(Intent::Other, change, history) + hint))
            }
            first => self.spell_out(first?),
        }
    }

    /// Writes a subject token by token, as the search would.
    fn spell_out(&self, subject: &str) -> Option<String> {
        let tokens = self.sketch.encode(subject, self.vocabulary);
        let text = tokens.iter().enumerate().try_fold(Vec::new(), |text, (at, &token)| {
            self.required(&tokens[..at])
                .is_none_or(|next| next.contains(&token))
                .then(|| self.extend(&text, token))?
        });
        self.finished(&text?)
    }

    fn is_sound(&self, sentence: &str, finished: bool) -> bool {
        // A model that may not end a prefix such as `fix(cli)!` with its colon would go on without one.
        let is_broken_prefix = sentence.split_once(['(', '!']).is_some_and(|(head, _)| is_type(head));
        !is_broken_prefix
            && !repeats(sentence, finished)
            && lexicon::covers(&[self.common_words, &self.own_words], sentence, finished)
            && self.is_true(sentence, finished)
    }

    fn is_true(&self, sentence: &str, finished: bool) -> bool {
        self.claims.allow(sentence, finished, |word| self.common_words.has(word, false))
    }
}

impl DraftContext {
    pub fn veto(&self) -> Veto<'_> {
        let related = self.history.subjects.iter().map(|related| split_prefix(&related.subject).1);
        Veto::new(&self.change, related, self.remarks().chain([self.branch.as_str()]))
    }

    /// Gives another program's subject the repository's style, if it passes the checks on names, facts and
    /// private values. It may be in any language, so its words need not be the model's.
    pub fn accept(&self, model: &Model, subject: &str) -> Option<String> {
        let sketch = Sketch::default();
        let constraints = Constraints::new(self, &sketch, &model.vocabulary, &model.words);
        let (prefix, sentence) = split_prefix(subject.trim());
        let prefix = match self.style.prefixes.contains(prefix) {
            true => prefix.to_owned(),
            false => self.style.prefix_for(Intent::Other, &self.change, &self.history),
        };
        let subject = format!("{prefix}{sentence}");
        let is_tidy = sentence.contains(char::is_alphanumeric)
            && !sentence.contains(is_unprintable)
            && !sentence.contains("***");
        (is_tidy && self.style.allows(&subject) && constraints.is_true(sentence, true))
            .then(|| self.style.finish(&subject))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::draft::DraftOptions;
    use crate::message::style::Form;

    fn can_write(subject: &str, form: Form) -> bool {
        let context = DraftContext::new(
            edited("i18n/a.py", "limit = 2", "max_rows = 30 # größer"),
            &[],
            None,
            &DraftOptions::styled(form, 72),
        );
        let (sketch, vocabulary) = (Sketch::default(), Vocabulary::of_bytes());
        let words = Lexicon::of(["raise rename it to the cols fix"]);
        Constraints::new(&context, &sketch, &vocabulary, &words).spell_out(subject).is_some()
    }

    #[test]
    fn a_true_subject_can_be_written_in_any_script() {
        assert!(can_write("Raise `max_rows` to 30 (größer)", Form::Auto));
        assert!(can_write("i18n: raise the limit", Form::Area));
    }

    #[test]
    fn the_constraints_refuse_the_rest() {
        for subject in [
            "Raise max_cols",
            "Raise the zorp",
            "Raise it to 3",
            "Raise it to",
            "Raise the limit the limit",
            "Rename rows to rows",
            "Raise `max_rows",
            "Raise\x1b it",
            "fix: raise it",
            "fix(limit)! raise it",
        ] {
            assert!(!can_write(subject, Form::Auto), "{subject}");
        }
        assert!(!can_write("raise it", Form::Conventional));
    }
}
