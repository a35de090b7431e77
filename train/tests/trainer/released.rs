//! What commit 1534528 stored still opens. That commit's trainer wrote `../released` from `farm(8)`:
//! a corpus, a GRU of width 16, examples packed for it, and two steps of training its Python adapter.

use crate::fixtures::farm;
use crate::sandbox::Sandbox;

fn released() -> Sandbox {
    let sandbox = farm(8);
    sandbox.ok(concat!("cp -R '", env!("CARGO_MANIFEST_DIR"), "'/tests/released/* .."));
    sandbox.ok("git config gitmsg.model ../model && echo 'feed(ia)' >> farm.py && git add .");
    sandbox
}

#[test]
fn a_model_folder_gets_the_input_that_it_was_trained_on_and_its_adapter() {
    let sandbox = released();
    sandbox.ok("cp -R ../adapted .gitmsg");
    let explained = sandbox.ok("gitmsg explain");
    assert!(explained.contains("python model (adapted)"), "{explained}");
    assert!(explained.ends_with(INPUT), "{explained}");
    assert!(sandbox.ok("gitmsg suggest --print").starts_with("Feed the"));
}

/// As the released `gitmsg explain` printed it.
const INPUT: &str = "  commit\n  last same Feed the ha\n  recent same Feed the ga\n  recent same Feed the fa\n  \
    recent same Feed the ea\n  recent same Feed the da\n  tiny\n  modified farm.py = feed ha + feed ia\n";

#[test]
fn a_corpus_a_checkpoint_and_packed_examples_train_on() {
    let sandbox = released();
    sandbox.ok("mkdir ../work && mv ../checkpoint.safetensors ../work && mv ../examples.bin ../model");
    let train = "gitmsg train --corpus ../corpus.jsonl --from ../model --batch 4 --steps 3";
    let log = sandbox.ok(&format!("{train} --type python --work ../work 2>&1"));
    assert!(log.contains("8 examples") && log.contains("resuming at step 2"), "{log}");
    for command in [&format!("{train} --work ../a"), "gitmsg train --packed ../model --steps 1 --work ../b"] {
        sandbox.ok(&format!("{command} --out ../new"));
        // Neither holds facts, so the model must not be given any.
        assert!(sandbox.ok("cat ../new/manifest.json").contains(r#""input_format": "words""#));
    }
}

#[test]
fn an_adapter_for_another_model_is_named_with_the_way_to_use_it() {
    let sandbox = released();
    sandbox.ok("cp -R ../adapted .gitmsg && git config --unset gitmsg.model");
    let said = sandbox.ok("gitmsg suggest --print 2>&1");
    assert!(said.contains("set gitmsg.model") && said.contains("gitmsg train"), "{said}");
    sandbox.ok("diff -r ../adapted .gitmsg");
}
