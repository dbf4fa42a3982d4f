//! The file that `rhaiflow compile` writes.
//!
//! It is the magic bytes, a line with the version, the SHA-256 of the rest, a byte for the language, and the program.

use sha2::{Digest, Sha256};

/// No script begins so, since it is not UTF-8.
pub const MAGIC: &[u8] = b"\x89rhaiflow ";
pub const EXTENSION: &str = "rfb";
/// Far more than the largest script compiles to.
pub const MAX_BYTES: u64 = 64 << 20;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAX_VERSION_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub enum Language {
    JavaScript = b'j' as isize,
    Rhai = b'r' as isize,
}

/// Why a compiled file cannot be loaded.
pub enum Flaw {
    OtherVersion(String),
    Damaged(&'static str),
}

pub fn pack(language: Language, program: &[u8]) -> Vec<u8> {
    let payload = [&[language as u8], program].concat();
    [MAGIC, VERSION.as_bytes(), b"\n", &Sha256::digest(&payload), &payload].concat()
}

pub fn unpack(file: &[u8]) -> Result<(Language, &[u8]), Flaw> {
    let rest = file.strip_prefix(MAGIC).ok_or(Flaw::Damaged("it does not begin like a compiled workflow"))?;
    let is_in_version = |byte: &&u8| byte.is_ascii_alphanumeric() || b".+-".contains(byte);
    let (version, rest) = rest.split_at(rest.iter().take(MAX_VERSION_BYTES).take_while(is_in_version).count());
    let rest = rest.strip_prefix(b"\n").ok_or(Flaw::Damaged("its header is broken"))?;
    if version != VERSION.as_bytes() {
        return Err(Flaw::OtherVersion(String::from_utf8_lossy(version).into_owned()));
    }
    let (digest, payload) = rest.split_first_chunk::<32>().ok_or(Flaw::Damaged("it is cut short"))?;
    if Sha256::digest(payload)[..] != digest[..] {
        return Err(Flaw::Damaged("its checksum does not match"));
    }
    let (tag, program) = payload.split_first().ok_or(Flaw::Damaged("it is cut short"))?;
    let language = [Language::JavaScript, Language::Rhai].into_iter().find(|language| *language as u8 == *tag);
    Ok((language.ok_or(Flaw::Damaged("it is in an unknown language"))?, program))
}
