//! What an executable for Windows needs that one for Linux does not.

use std::{env, io};

/// What Linux gives a main thread. Windows gives an eighth of it.
const STACK_BYTES: u32 = 8 << 20;
/// OpenXR's loader is C++, and with MinGW nothing else links its library. Linked statically, it needs no DLL.
const MINGW_CPP: &str =
    "-Wl,-Bstatic -lstdc++ -lgcc_eh -lwinpthread -lmingwex -lmsvcrt -lkernel32 -ladvapi32 -lgcc";
const ICON: &str = "windows/icon.ico";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={ICON}");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "windows" {
        return Ok(());
    }
    let link_args = match target("ENV").as_str() {
        "msvc" => format!("/STACK:{STACK_BYTES}"),
        _ => format!("-Wl,--stack,{STACK_BYTES} {MINGW_CPP}"),
    };
    for arg in link_args.split(' ') {
        println!("cargo::rustc-link-arg={arg}");
    }
    winresource::WindowsResource::new()
        .set_icon(ICON)
        .set("ProductName", "Skerry")
        // The Task Manager shows this as the program's name.
        .set("FileDescription", "Skerry")
        .compile()
}
