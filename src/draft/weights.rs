//! What counts in the choice of a first draft. The weights are least-squares fits to the ROUGE-L of
//! what the search found in the validation repositories, rounded.

use super::DraftContext;

pub struct Weights<'a> {
    /// Of agreeing with all found subjects.
    pub found: f32,
    /// Of words that the model leaned toward.
    pub leaning: f32,
    /// Of each nat that a subject is behind the likeliest.
    pub nat: f32,
    /// Of each word.
    pub word: f32,
    /// What people wrote that the author may well write too, each with the weight of agreeing with it.
    pub precedents: Vec<(&'a String, f32)>,
}

impl<'a> Weights<'a> {
    pub fn of(context: &'a DraftContext) -> Self {
        let earlier =
            |all: f32| context.history.voters.iter().map(|(subject, share)| (subject, all * share)).collect();
        let Some(request) = &context.request else {
            return match context.has_rules {
                true => {
                    Self { found: 0.13, leaning: 1.25, nat: 0.0037, word: 0.0, precedents: earlier(0.42) }
                }
                // A published benchmark has no repository to fit to, and goes by agreement alone.
                false => Self { found: 0.5, leaning: 0.0, nat: 0.0, word: 0.0, precedents: earlier(0.35) },
            };
        };
        // An issue is heard like the first commit, since no clone has any to fit a weight to.
        let said = |first: f32, name: f32| {
            let firsts = request.commits.first().into_iter().chain(request.issues.first());
            firsts.map(|subject| (subject, first)).chain([(&request.branch, name)]).collect()
        };
        match request.is_described {
            true => Self { found: 0.15, leaning: 1.3, nat: 0.004, word: 0.01, precedents: said(0.07, 0.07) },
            // Those who write no description often keep the first subject or the branch's name.
            false => Self { found: 0.2, leaning: 0.9, nat: 0.0035, word: 0.0, precedents: said(0.23, 0.25) },
        }
    }
}
