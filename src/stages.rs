//! With `GITMSG_STAGES=1`, says on standard error how long each stage of a command took.

use std::io::Write;
use std::time::Instant;

pub fn timed<T>(stage: &str, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    if std::env::var_os("GITMSG_STAGES").is_some() {
        let line = format!("gitmsg: stage {stage} {:.2} ms\n", 1000.0 * began.elapsed().as_secs_f64());
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
    result
}
