//! gitmsg as a user meets it: through a real git, with the built-in model.

mod ask;
mod doctor;
mod drafts;
mod editors;
mod endurance;
mod eval;
mod exclude;
mod facts;
mod global;
mod hook;
mod install;
mod layout;
mod managers;
mod manual;
mod outdated;
mod patch;
mod picker;
mod pr;
mod reading;
mod reword;
mod rules;
mod sandbox;
mod setup;
mod suggest;
mod team;
mod terminal;
mod tools;
mod wheel;
mod words;

use sandbox::Sandbox;

const LEDGER: &str = "def total(rows):\n    return sum(rows)\n";
const LEDGER_WITH_MEAN: &str = "def total(rows):\n    return sum(rows)\n\n\ndef mean_amount(rows):\n    return total(rows) / len(rows)\n";

/// One commit, the hook, and a staged change.
fn hooked() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.commit("ledger.py", LEDGER, "Add the ledger");
    sandbox.ok("gitmsg install");
    sandbox.stage("ledger.py", LEDGER_WITH_MEAN);
    sandbox
}

impl Sandbox {
    fn draft(&self) -> String {
        self.ok("gitmsg suggest --print").trim_end().to_owned()
    }

    /// The newest commit's message.
    fn message(&self) -> String {
        self.ok("git log -1 --format=%B").trim_end().to_owned()
    }

    /// What the editor last opened.
    fn shown(&self) -> String {
        self.ok("cat ~/shown")
    }
}
