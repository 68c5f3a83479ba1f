fn main() {
    // `include_dir!` cannot tell cargo about a new file.
    println!("cargo::rerun-if-changed=art");
    println!("cargo::rerun-if-changed=songs");
    println!("cargo::rerun-if-changed=scripts");
}
