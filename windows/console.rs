//! `skerry.com`, which a Windows terminal runs in place of `skerry.exe` when it is given `skerry`.
//!
//! `skerry.exe` is a windowed program, so that a double-click opens no console. A terminal does not wait for such
//! a program, and never learns its exit status. It does wait for this one.

use std::process::{Command, exit};
use std::{env, io};

fn main() -> io::Result<()> {
    let game = env::current_exe()?.with_file_name("skerry.exe");
    let status = Command::new(game).args(env::args_os().skip(1)).status()?;
    exit(status.code().unwrap_or(1))
}
