//! MP4 and WebM, through the user's ffmpeg.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    process::{Child, Command, Stdio},
};

use flipwire_gpu::Frame;
use flipwire_graph::Time;
use tempfile::TempDir;

use crate::{ExportError, Format, animation::Encoder, pixels};

const H264: &str = "-c:v libx264 -pix_fmt yuv420p -crf 16 -movflags +faststart -f mp4";
const VP9: &str = "-c:v libvpx-vp9 -pix_fmt yuva420p -crf 20 -b:v 0 -auto-alt-ref 0 -cpu-used 4 -f webm";
/// Untagged video is guessed at by its size, which shifts its colours. From 7.1 on, ffmpeg takes the tags from
/// the frames; older versions take them from the options.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,\
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/// How far colour is carried under clear pixels: past what halving the colour planes and compression mix in.
const BLEED_PIXELS: u32 = 8;
/// No dates or random ids, and a thread count that is the same on every machine.
const REPEATABLE: &str = "-fflags +bitexact -flags:v +bitexact -threads 4";
/// Started from an editor that has no console, ffmpeg would open one.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    ffmpeg: Child,
    /// Holds ffmpeg's messages and its output, in which it must be able to seek.
    scratch: TempDir,
    size: [usize; 2],
    is_opaque: bool,
    frames: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        size: [u32; 2],
        format: Format,
        fps: Time,
    ) -> Result<Self, ExportError> {
        let scratch = tempfile::tempdir()?;
        let is_opaque = format == Format::Mp4;
        // H.264 stores colour by 2 × 2 blocks.
        let size @ [width, height] =
            size.map(|side| if is_opaque { side.next_multiple_of(2) } else { side } as usize);
        let input =
            format!("-v error -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {fps} -i -");
        let arguments = [input.as_str(), COLORS, REPEATABLE, if is_opaque { H264 } else { VP9 }];
        let program = env::var_os("FFMPEG").filter(|path| !path.is_empty()).unwrap_or("ffmpeg".into());
        let mut command = Command::new(&program);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        let started = command
            .args(arguments.into_iter().flat_map(str::split_whitespace))
            .arg(scratch.path().join("video"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path().join("log"))?)
            .spawn();
        let ffmpeg = started.map_err(|source| ExportError::NoFfmpeg { program: program.into(), source })?;
        Ok(Self { out, ffmpeg, scratch, size, is_opaque, frames: 0 })
    }

    fn wait(&mut self) -> Result<(), ExportError> {
        drop(self.ffmpeg.stdin.take());
        let status = self.ffmpeg.wait()?;
        let log = fs::read(self.scratch.path().join("log"))?;
        let log = String::from_utf8_lossy(&log).lines().take(4).collect::<Vec<_>>().join("; ");
        if status.success() { Ok(()) } else { Err(ExportError::Ffmpeg(format!("{status}: {log}"))) }
    }
}

impl Encoder for Writer<'_> {
    fn push(&mut self, frame: Frame, _: Time) -> Result<(), ExportError> {
        let [width, height] = frame.size().map(|side| side as usize);
        let over_black = |[r, g, b, a]: [u8; 4]| {
            let weigh = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
            [weigh(r), weigh(g), weigh(b), u8::MAX]
        };
        let places = (0..self.size[1])
            .flat_map(|y| (0..self.size[0]).map(move |x| y.min(height - 1) * width + x.min(width - 1)));
        let pixels = places
            .map(|at| frame.pixels()[at])
            .map(|pixel| if self.is_opaque { over_black(pixel) } else { pixel });
        let mut pixels: Vec<[u8; 4]> = pixels.collect();
        if !self.is_opaque {
            pixels::bleed(&mut pixels, self.size[0], BLEED_PIXELS);
        }
        if let Some(Err(error)) = self.ffmpeg.stdin.as_mut().map(|pipe| pipe.write_all(pixels.as_flattened()))
        {
            return self.wait().and(Err(ExportError::Ffmpeg(format!("it stopped reading: {error}"))));
        }
        self.frames += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<usize, ExportError> {
        self.wait()?;
        let video = File::open(self.scratch.path().join("video"));
        io::copy(&mut video.map_err(|_| ExportError::Ffmpeg("it wrote nothing".to_owned()))?, self.out)?;
        Ok(self.frames)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        // Both fail only if it has already ended.
        self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait()).ok();
    }
}
