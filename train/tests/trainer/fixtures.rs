use std::collections::HashMap;
use std::fs;
use std::path::Path;

use gitmsg::model::vocabulary::alphabet;
use gitmsg_train::weights;
use serde_json::json;
use tch::Tensor;

use crate::sandbox::Sandbox;

pub const TRAIN: &str = "gitmsg train . --base ../base --work ../work --input-tokens 96 --batch 8 --learning-rate 0.004 --freeze 0";

/// A BART of width 32 with seeded random weights, laid out as on Hugging Face.
pub fn write_base(folder: &Path) {
    let merges = ["Ġ t", "Ġt h", "Ġth e", "e r", "i n", "Ġ z"];
    let special = ["<s>", "<pad>", "</s>"].map(str::to_owned).into_iter();
    let pieces = special
        .chain(alphabet().map(|(letter, _)| letter.to_string()))
        .chain(merges.map(|merge| merge.replace(' ', "")));
    let ids: HashMap<String, i64> = pieces.zip(0..).collect();

    let mut sizes = vec![("shared.weight".to_owned(), vec![ids.len() as i64, 32])];
    for (part, layers, attentions) in
        [("encoder", 2, &["self_attn"][..]), ("decoder", 4, &["self_attn", "encoder_attn"])]
    {
        sizes.push((format!("{part}.embed_positions.weight"), vec![514, 32]));
        let mut add = |name: String, size: &[i64]| {
            sizes.extend([(format!("{name}.weight"), size.to_vec()), (format!("{name}.bias"), vec![size[0]])])
        };
        add(format!("{part}.layernorm_embedding"), &[32]);
        for layer in (0..layers).map(|layer| format!("{part}.layers.{layer}")) {
            for attention in attentions {
                ["q", "k", "v", "out"]
                    .iter()
                    .for_each(|name| add(format!("{layer}.{attention}.{name}_proj"), &[32, 32]));
                add(format!("{layer}.{attention}_layer_norm"), &[32]);
            }
            add(format!("{layer}.fc1"), &[64, 32]);
            add(format!("{layer}.fc2"), &[32, 64]);
            add(format!("{layer}.final_layer_norm"), &[32]);
        }
    }
    let mut rng = fastrand::Rng::with_seed(7);
    let tensors: Vec<Tensor> = sizes
        .iter()
        .map(|(name, size)| {
            random(&mut rng, size) + f64::from(name.contains("norm") && name.ends_with("weight"))
        })
        .collect();

    fs::create_dir_all(folder).unwrap();
    let config = json!({"model_type": "bart", "d_model": 32, "encoder_layers": 2, "decoder_layers": 4, "encoder_attention_heads": 4});
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("vocab.json"), json!(ids).to_string()).unwrap();
    fs::write(folder.join("merges.txt"), format!("#version: 0.2\n{}\n", merges.join("\n"))).unwrap();
    fs::write(
        folder.join("model.safetensors"),
        weights::serialize(sizes.iter().map(|(name, _)| name.clone()).zip(&tensors), None).unwrap(),
    )
    .unwrap();
}

pub fn random(rng: &mut fastrand::Rng, size: &[i64]) -> Tensor {
    Tensor::from_slice(&(0..size.iter().product()).map(|_| 0.4 * (rng.f32() - 0.5)).collect::<Vec<_>>())
        .view(size)
}

/// A base model in `../base`, and commits that each add a line and say "Feed the" and two letters.
pub fn farm(commits: u8) -> Sandbox {
    let sandbox = Sandbox::new();
    write_base(&sandbox.home.path().join("base"));
    for at in 0..commits {
        let name = String::from_utf8(vec![b'a' + at % 26, b'a' + at / 26]).unwrap();
        sandbox
            .ok(&format!("echo 'feed({name})' >> farm.py && git add . && git commit -qm 'Feed the {name}'"));
    }
    sandbox
}
