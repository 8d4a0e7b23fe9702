//! Embeds `openapi/` and `shortcuts/`, and stamps the build so that another build's index is stale.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

fn files(folder: &str) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// Packed relocations spare each call the reading of 0.8 MB. The loader of glibc knows them from 2.36 on.
fn can_pack_relocations() -> Option<bool> {
    let said = std::process::Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    let minor: u32 =
        std::str::from_utf8(&said).ok()?.trim().strip_prefix("glibc 2.")?.split('.').next()?.parse().ok()?;
    Some(minor >= 36 && env::var("TARGET").ok()? == env::var("HOST").ok()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    if can_pack_relocations() == Some(true) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    let mut stamp = DefaultHasher::new();
    for path in [files("src")?, files("openapi")?].concat() {
        fs::read(path)?.hash(&mut stamp);
    }
    let root = env::current_dir()?;
    let mut code = format!("pub const BUILD: u64 = {:#x};\n", stamp.finish());
    code.push_str("static FILES: &[(&str, &str)] = &[\n");
    for path in [files("openapi")?, files("shortcuts")?].concat() {
        if path.extension().is_some_and(|ending| ending == "yaml") {
            let name = path.to_string_lossy().replace('\\', "/");
            writeln!(code, "({name:?}, include_str!({:?})),", root.join(path))?;
        }
    }
    code.push_str("];\n");
    fs::write(Path::new(&env::var("OUT_DIR")?).join("bundle.rs"), code)?;
    Ok(())
}
