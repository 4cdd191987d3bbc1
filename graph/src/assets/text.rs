//! Reads text as editors save it.

use crate::MissingFeature;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, as projects and scripts are read.
///
/// UTF-16 needs the `utf16` feature.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    match utf16_order(bytes) {
        None => str::from_utf8(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)).ok().map(Into::into),
        Some(order) => decode_utf16(bytes, order),
    }
}

/// For art, in which a stray byte of an old encoding spoils at most a name.
pub(crate) fn decode_leniently(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned())
}

/// Fails if text is in an encoding that this build cannot decode.
pub(crate) fn check_encoding(bytes: &[u8]) -> Result<(), MissingFeature> {
    match utf16_order(bytes) {
        Some(_) if !cfg!(feature = "utf16") => Err(MissingFeature("utf16")),
        _ => Ok(()),
    }
}

enum ByteOrder {
    Big,
    Little,
}

/// JSON and XML start with an ASCII character, so a zero byte gives unmarked UTF-16 away.
fn utf16_order(bytes: &[u8]) -> Option<ByteOrder> {
    match bytes {
        [0xFE, 0xFF, ..] | [0, ..] => Some(ByteOrder::Big),
        [0xFF, 0xFE, ..] | [_, 0, ..] => Some(ByteOrder::Little),
        _ => None,
    }
}

#[cfg(feature = "utf16")]
fn decode_utf16(bytes: &[u8], order: ByteOrder) -> Option<String> {
    let encoding = match order {
        ByteOrder::Big => encoding_rs::UTF_16BE,
        ByteOrder::Little => encoding_rs::UTF_16LE,
    };
    let (text, is_malformed) = encoding.decode_with_bom_removal(bytes);
    (!is_malformed).then(|| text.into())
}

#[cfg(not(feature = "utf16"))]
fn decode_utf16(_: &[u8], _: ByteOrder) -> Option<String> {
    None
}
