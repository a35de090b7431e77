use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::fixtures::{TRAIN, farm};

#[test]
fn a_trained_model_drafts_what_it_was_taught() {
    let sandbox = farm(30);
    sandbox.ok(&format!("{TRAIN} --steps 150 --out ../model"));
    let draft = sandbox.ok("echo 'feed(ba)' >> farm.py && git add . && git -c gitmsg.model=../model -c alias.draft='!gitmsg suggest --print' draft");
    assert!(draft.starts_with("Feed the"), "{draft}");
    assert!(sandbox.ok("cat ../model/manifest.json").contains("\"examples_seen\": 11"));
}

#[test]
fn a_killed_run_resumes_exactly() {
    let sandbox = farm(30);
    let train = format!("{TRAIN} --steps 120 --checkpoint-minutes 0.0001");
    sandbox.ok(&format!("{train} --out ../whole && rm -r ../work"));
    sandbox.ok(&format!("{train} & while kill -0 $! && [ ! -e ../work/checkpoint.safetensors ]; do sleep 0.01; done; kill -9 $!; wait"));
    let log = sandbox.ok(&format!("{train} --out ../resumed 2>&1"));
    assert!(log.contains("resuming at step") && log.contains("step 120: loss"), "{log}");
    sandbox.ok("diff -r ../whole ../resumed");
    assert!(sandbox.fails(&format!("{train} --seed 1")).contains("other options"));
}

#[test]
fn one_type_can_be_trained_alone() {
    let sandbox = farm(12);
    sandbox.ok(&format!("{TRAIN} --steps 2 --out ../one"));
    sandbox.ok("gitmsg train . --work ../more --from ../one --type python --minutes 0.005 --out ../two");
    let changed = sandbox.ok("diff -rq ../one ../two | cut -d' ' -f2");
    assert_eq!(changed, "../one/manifest.json\n../one/types/python.safetensors\n");
}

#[test]
fn a_base_model_is_fetched_by_name_and_validation_is_reported() {
    let sandbox = farm(4);
    let (server, base) = (TcpListener::bind("127.0.0.1:0").unwrap(), sandbox.home.path().join("base"));
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten().take(4) {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = head[0].split(' ').nth(1).unwrap().strip_prefix("/test/tiny/resolve/main/").unwrap();
            let body = std::fs::read(base.join(file)).unwrap();
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())
                .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    sandbox.ok(
        "git init -q ../second && cd ../second && echo pen > pen && git add . && git commit -qm 'Add a pen'",
    );
    let log = sandbox.ok(&format!("XDG_CACHE_HOME=~/cache HF_ENDPOINT=http://{address} gitmsg train . ../second --base test/tiny --steps 2 2>&1"));
    assert!(log.contains("validation loss") && log.contains("wrote the model"), "{log}");
}

#[test]
fn a_tiny_gru_is_trained_on_aligned_files_and_drafts_through_the_hook() {
    for options in ["--vocabulary word --depth 1", "--vocabulary bpe --residual --copying"] {
        let sandbox = farm(1);
        sandbox.write_aligned();
        let train =
            "gitmsg train --arch gru --data data --without history --width 32 --batch 4 --learning-rate 0.01";
        sandbox.ok(&format!("{train} {options} --steps 200 --work ../work --out ../model"));
        sandbox.ok("git commit -qm 'Add data' && git config gitmsg.model ../model && git config gitmsg.timeout 60000");
        let written =
            sandbox.ok("gitmsg eval --data data --system model --no-rules --out ../out >&2 && cat ../out");
        assert_eq!(written, sandbox.ok("cat data/test.msg"));
        let drafted = sandbox.ok(
            "gitmsg install >&2 && echo 'feed(pigs)' >> farm.py && git commit -qa && git log -1 --format=%s",
        );
        assert!(drafted.starts_with("Feed the"), "{drafted}");
    }
}

#[test]
fn a_packed_run_equals_a_direct_one_and_an_earlier_format_is_renewed() {
    let sandbox = farm(12);
    sandbox.ok("gitmsg train . --base ../base --work ../mine --input-tokens 96 --pack ../pack");
    sandbox.ok("gitmsg train --packed ../pack --work ../a --steps 3 --dropout 0.1 --out ../one");
    sandbox.ok("gitmsg train . --from ../pack --input-tokens 96 --work ../b --steps 3 --dropout 0.1 --out ../two && diff -r ../one ../two");

    sandbox.ok("sed -i.old -e 's/\"format\": 3/\"format\": 1/' -e /architecture/d ../two/manifest.json && rm ../two/*.old ../two/*.onnx");
    let error = sandbox.fails("echo pen > pen && git add . && GITMSG_MODEL=../two gitmsg suggest");
    sandbox.ok(&format!("{} && diff -r ../one ../two", error.split('`').nth(1).unwrap()));
}
