//! Amounts as people write and read them.

/// Reads `500`, `500k` or `1.5m`, in thousands and millions.
pub fn parse_count(text: &str) -> Result<u64, String> {
    scaled(text, &[("", 1), ("k", 1000), ("m", 1_000_000), ("g", 1_000_000_000)])
        .ok_or_else(|| "expected a whole number such as 8000, 500k or 1.5m".to_owned())
}

/// Reads `4096`, `64k`, `256M` or `1GiB`, in powers of 1024.
pub fn parse_bytes(text: &str) -> Result<usize, String> {
    let bare = text.trim_end_matches(['B', 'b']).trim_end_matches('i');
    let bytes = scaled(bare, &[("", 1), ("k", 1 << 10), ("m", 1 << 20), ("g", 1 << 30)]);
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or_else(|| "expected a size such as 64M or 1G".to_owned())
}

/// Reads `90m`, `12h` or `30d` as seconds.
pub fn parse_age(text: &str) -> Result<u64, String> {
    scaled(text, &[("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("w", 604_800)])
        .ok_or_else(|| "expected an age such as 90m, 12h or 30d".to_owned())
}

fn scaled(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (_, unit) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text[number.len()..]))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    let product = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul((*unit).into())?;
    (product % divisor == 0).then_some(product / divisor)?.try_into().ok()
}

/// `950`, `12.3k` or `1.2M`.
pub fn count(amount: u64) -> String {
    match amount {
        ..1000 => amount.to_string(),
        1000..999_950 => format!("{:.1}k", amount as f64 / 1e3),
        _ => format!("{:.1}M", amount as f64 / 1e6),
    }
}

/// `250ms`, `12.3s`, `4m05s`, `2h10m` or `3d04h`.
pub fn duration(ms: u64) -> String {
    let seconds = ms / 1000;
    match seconds {
        0 => format!("{ms}ms"),
        1..60 => format!("{seconds}.{}s", ms % 1000 / 100),
        60..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        3600..86_400 => format!("{}h{:02}m", seconds / 3600, seconds % 3600 / 60),
        _ => format!("{}d{:02}h", seconds / 86_400, seconds % 86_400 / 3600),
    }
}

/// `1 agent` or `3 agents`.
pub fn plural(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}
