//! Links the library as `libhsa-runtime64.so.1`, with the symbol version that HIP asks for.
//!
//! The version only has to exist: the dynamic linker binds a versioned reference to a symbol that
//! has none. The library has threads of its own, so `dlclose` must leave it loaded.

fn main() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/version.map");
    println!("cargo::rerun-if-changed={script}");
    for argument in
        ["-soname", "libhsa-runtime64.so.1", "-z", "nodelete", "--version-script", script]
    {
        println!("cargo::rustc-cdylib-link-arg=-Xlinker");
        println!("cargo::rustc-cdylib-link-arg={argument}");
    }
}
