//! Links libtorch so that the trainer finds it without `LD_LIBRARY_PATH`.

fn main() {
    let folder = std::env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys names its library folder");
    println!("cargo:rustc-link-arg=-Wl,-rpath,{folder}");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // libtorch.so brings in the CUDA kernels, but no symbol of it is used, so the linker would drop it.
        println!("cargo:rustc-link-arg=-Wl,--no-as-needed");
        println!("cargo:rustc-link-arg=-ltorch");
    }
}
