#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    surefoot::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    surefoot::start_in_browser();
}
