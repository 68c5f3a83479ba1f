fn main() {
    // `include_dir!` cannot tell cargo what it read.
    println!("cargo::rerun-if-changed=scenes");
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=src/cli/new/starter-game");
}
