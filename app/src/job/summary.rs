//! Words for what an export wrote.

use flipwire_export::{Format, Report};

pub(crate) fn summary(report: &Report, format: Format) -> String {
    if format == Format::GameMaker {
        return format!("{} in {}", counted(report.frames, "frame"), counted(report.files.len(), "strip"));
    }
    match (report.pages.as_slice(), report.size, report.mesh) {
        ([atlas], _, Some(mesh)) => {
            format!(
                "{} of data, {}",
                bytes(mesh.data_bytes as f64),
                mesh_summary(mesh.error_px, *atlas, &report.slots)
            )
        }
        ([], [width, height], _) => format!("{} of {width} × {height}", counted(report.frames, "frame")),
        (pages, ..) => sheet_summary(report.frames, pages),
    }
}

pub(crate) fn mesh_summary(error_px: f64, atlas @ [width, height]: [u32; 2], slots: &[String]) -> String {
    let error_px = (error_px * 1000.0).ceil() / 1000.0;
    let slots = if slots.is_empty() { String::new() } else { format!("; slots: {}", slots.join(", ")) };
    format!(
        "within {error_px} px, with an atlas of {width} × {height}, {} as a texture{slots}",
        texture_memory(&[atlas])
    )
}

pub(crate) fn sheet_summary(frames: usize, pages: &[[u32; 2]]) -> String {
    let [width, height] = [0, 1].map(|axis| pages.iter().map(|size| size[axis]).max().unwrap_or_default());
    let place =
        if pages.len() == 1 { "a sheet of".to_owned() } else { format!("{} pages of up to", pages.len()) };
    format!(
        "{} on {place} {width} × {height}, {} as a texture",
        counted(frames, "frame"),
        texture_memory(pages)
    )
}

fn texture_memory(pages: &[[u32; 2]]) -> String {
    bytes(pages.iter().map(|size| 4.0 * f64::from(size[0]) * f64::from(size[1])).sum())
}

fn bytes(count: f64) -> String {
    let kibibytes = count / 1024.0;
    if kibibytes < 1024.0 {
        format!("{} KiB", kibibytes.ceil())
    } else {
        format!("{:.1} MiB", kibibytes / 1024.0)
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
