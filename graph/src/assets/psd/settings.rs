//! Reads how a layer is blended, and notes what it has that is not drawn.

use super::sections::Record;
use crate::assets::{
    blend::Mode,
    painting::{Clipping, Layer, LeftOut, Light},
};

pub(super) const PASS_THROUGH: [u8; 4] = *b"pass";
const ADJUSTMENTS: [&[u8; 4]; 18] = [
    b"brit", b"CgEd", b"levl", b"curv", b"expA", b"vibA", b"hue ", b"hue2", b"blnc", b"blwh", b"phfl",
    b"mixr", b"clrL", b"nvrt", b"post", b"thrs", b"grdm", b"selc",
];
/// The range of a channel in which a layer shows at all its levels.
const FULL_RANGE: [u8; 4] = [0, 0, 255, 255];

pub(super) fn name(record: &Record<'_>) -> String {
    let unicode = record.blocks.find(&[b"luni"]).and_then(|mut block| {
        let length = block.long().ok()? as usize;
        let units: Vec<u16> =
            block.rest().as_chunks().0.iter().take(length).copied().map(u16::from_be_bytes).collect();
        Some(String::from_utf16_lossy(&units).trim_end_matches('\0').to_owned())
    });
    unicode.unwrap_or_else(|| String::from_utf8_lossy(record.short_name).into_owned())
}

/// A group's is kept with its kind.
pub(super) fn mode_key(record: &Record<'_>) -> [u8; 4] {
    let of_group =
        record.blocks.find(&[b"lsct", b"lsdk"]).and_then(|block| block.rest().get(8..12)?.try_into().ok());
    of_group.unwrap_or(record.mode)
}

pub(super) fn is_adjustment(record: &Record<'_>) -> bool {
    record.blocks.find(&ADJUSTMENTS).is_some()
}

pub(super) fn read(record: &Record<'_>, layer: &mut Layer) {
    layer.opacity = f32::from(record.opacity) / 255.0;
    layer.fill = record.blocks.first_byte(b"iOpa").map_or(1.0, |fill| f32::from(fill) / 255.0);
    if record.blocks.first_byte(b"clbl") == Some(0) {
        layer.clipping = Clipping::Apart;
    }
    let key = mode_key(record);
    match mode(&key) {
        Some(mode) => layer.mode = mode,
        None if key == *b"diss" => layer.left_out.push(LeftOut::BlendMode("dissolve".into())),
        None => layer.left_out.push(LeftOut::BlendMode(key.escape_ascii().to_string())),
    }
    let has = |keys: &[&[u8; 4]]| record.blocks.find(keys).is_some_and(|block| !block.rest().is_empty());
    let findings = [
        (has_effects(record), "a layer effect"),
        (record.blending_ranges.as_chunks().0.iter().any(|range| *range != FULL_RANGE), "a Blend If range"),
        (record.blocks.first_byte(b"knko").is_some_and(|depth| depth > 0), "a knockout"),
        (has(&[b"brst"]), "a choice of colour channels"),
        (has(&[b"artb"]), "an artboard's colour and edge"),
        (layer.mode == Mode::HardMix && layer.fill < 1.0, "the softness that fill gives to Hard Mix"),
    ];
    layer
        .left_out
        .extend(findings.into_iter().filter(|(holds, _)| *holds).map(|(_, thing)| LeftOut::Setting(thing)));
}

/// A layer keeps the effects that have been turned off.
fn has_effects(record: &Record<'_>) -> bool {
    let Some(block) = record.blocks.find(&[b"lmfx", b"lfx2", b"lfxs"]) else {
        return record.blocks.find(&[b"lrFX"]).is_some();
    };
    let says = |key: &[u8]| after(block.rest(), key).is_some();
    let is_each_off = says(b"enabbool\0") && !says(b"enabbool\x01");
    !is_each_off && !says(b"masterFXSwitchbool\0")
}

/// The colour of a shape or fill layer, if that is all there is to it.
pub(super) fn solid_color(record: &Record<'_>, light: Light) -> Option<[u8; 4]> {
    let has_stroke = |block: &[u8]| after(block, b"strokeEnabledbool\x01").is_some();
    if record.blocks.find(&[b"vstk"]).is_some_and(|block| has_stroke(block.rest())) {
        return None;
    }
    let content = record.blocks.find(&[b"vscg"]).filter(|block| block.rest().starts_with(b"SoCo"));
    let block = record.blocks.find(&[b"SoCo"]).or(content)?.rest();
    let number = |key: &[u8]| Some(f64::from_be_bytes(*after(block, key)?.first_chunk()?) as f32);
    let level = |byte_key: &[u8], float_key: &[u8]| {
        number(byte_key).map(|level| level / 255.0).or(number(float_key)).map(|level| light.byte(level))
    };
    let red = level(b"Rd  doub", b"redFloatdoub")?;
    let green = level(b"Grn doub", b"greenFloatdoub")?;
    let blue = level(b"Bl  doub", b"blueFloatdoub")?;
    Some([red, green, blue, u8::MAX])
}

/// What follows a key and its type in a descriptor. The few that matter here are found without reading the rest.
fn after<'a>(descriptor: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    descriptor.windows(key.len()).position(|bytes| bytes == key).map(|start| &descriptor[start + key.len()..])
}

fn mode(key: &[u8; 4]) -> Option<Mode> {
    Some(match key {
        b"norm" | &PASS_THROUGH => Mode::Normal,
        b"dark" => Mode::Darken,
        b"mul " => Mode::Multiply,
        b"idiv" => Mode::ColorBurn,
        b"lbrn" => Mode::LinearBurn,
        b"dkCl" => Mode::DarkerColor,
        b"lite" => Mode::Lighten,
        b"scrn" => Mode::Screen,
        b"div " => Mode::ColorDodge,
        b"lddg" => Mode::Add,
        b"lgCl" => Mode::LighterColor,
        b"over" => Mode::Overlay,
        b"sLit" => Mode::SoftLight,
        b"hLit" => Mode::HardLight,
        b"vLit" => Mode::VividLight,
        b"lLit" => Mode::LinearLight,
        b"pLit" => Mode::PinLight,
        b"hMix" => Mode::HardMix,
        b"diff" => Mode::Difference,
        b"smud" => Mode::Exclusion,
        b"fsub" => Mode::Subtract,
        b"fdiv" => Mode::Divide,
        b"hue " => Mode::Hue,
        b"sat " => Mode::Saturation,
        b"colr" => Mode::Color,
        b"lum " => Mode::Luminosity,
        _ => return None,
    })
}
