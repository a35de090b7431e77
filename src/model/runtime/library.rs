//! Tells a shared library that is cut short. Loading one would kill the process with SIGBUS.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// How a 64-bit, little-endian ELF file starts.
const MAGIC: [u8; 6] = *b"\x7fELF\x02\x01";

/// Whether the file is there, with every segment that the loader would map.
pub fn is_whole(path: &Path) -> bool {
    // Only the layout of Linux's libraries is known here.
    path.is_file() && (!cfg!(target_os = "linux") || has_its_segments(path).unwrap_or(false))
}

fn has_its_segments(path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let number = |offset: u64, width: usize| -> io::Result<u64> {
        let mut bytes = [0; 8];
        (&file).seek(SeekFrom::Start(offset))?;
        (&file).read_exact(&mut bytes[..width])?;
        Ok(u64::from_le_bytes(bytes))
    };
    let length = file.metadata()?.len();
    // The offsets are those of `Elf64_Ehdr` and `Elf64_Phdr` in elf(5).
    let (table, entry_size, entries) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
    if !number(0, 8)?.to_le_bytes().starts_with(&MAGIC) || table > length {
        return Ok(false);
    }
    for entry in (0..entries).map(|at| table + at * entry_size) {
        let (start, size) = (number(entry + 8, 8)?, number(entry + 32, 8)?);
        if start.saturating_add(size) > length {
            return Ok(false);
        }
    }
    Ok(true)
}
