//! The build script of each module that is split. Relocations are how the splitter knows an address from a number.

fn main() {
    println!("cargo::rerun-if-changed=../split/keep-relocations.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
}
