//! Bytes to stamps.

use super::{
    BRUSH, INSTANT, PAUSE, PLACE, PLACE_BIAS, PenCode, PenEncoding, PenVariant, REPEAT, SKIP, SPEED,
    STEP_BIAS, Sweep,
};
use crate::{
    Time, TimeError,
    ink::{Stamp, Stamps},
    limits::{self, LimitError},
};

/// The stamps, the exact time of each, and the time at which the code ends.
pub(crate) struct Decoded {
    pub(crate) stamps: Stamps,
    pub(crate) times: Vec<Time>,
    pub(crate) duration: Time,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("the header, at byte offset 0, {0}")]
    Header(Fault),
    #[error("the code at byte offset {offset} (0x{first:02X}) {fault}")]
    Code { offset: usize, first: u8, fault: Fault },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("is cut off")]
    CutOff,
    #[error("is invalid")]
    Unknown,
    #[error("is invalid in {0}")]
    NotInForm(&'static str),
    #[error("is invalid: there is no increment yet to repeat")]
    NothingToRepeat,
    #[error("goes {0}")]
    Limit(#[from] LimitError),
    #[error("cannot be timed: {0}")]
    Time(#[from] TimeError),
}

struct Decoder<'a> {
    code: PenCode,
    rest: &'a [u8],
    stamps: Vec<Stamp>,
    times: Vec<Time>,
    now: Time,
    speed: Time,
    /// The change in speed for each increment, and how many are left to make.
    ramp: (Time, u32),
    instant_increments: u32,
    diameter: u32,
    last_increment: Option<u8>,
    sweep: Sweep,
    pixel: [i64; 2],
}

pub(crate) fn decode(bytes: &[u8], code: PenCode) -> Result<Decoded, DecodeError> {
    let mut decoder = Decoder {
        code,
        rest: bytes,
        stamps: Vec::new(),
        times: Vec::new(),
        now: Time::ZERO,
        speed: Time::ONE,
        ramp: (Time::ZERO, 0),
        instant_increments: 0,
        diameter: 1,
        last_increment: None,
        sweep: Sweep::default(),
        pixel: [0, 0],
    };
    decoder.header().map_err(DecodeError::Header)?;
    while let Some(&first) = decoder.rest.first() {
        let offset = bytes.len() - decoder.rest.len();
        decoder.next_code().map_err(|fault| DecodeError::Code { offset, first, fault })?;
    }
    let Decoder { stamps, times, now, .. } = decoder;
    Ok(Decoded { stamps: Stamps { list: stamps, end_seconds: now.seconds() }, times, duration: now })
}

impl Decoder<'_> {
    fn header(&mut self) -> Result<(), Fault> {
        self.speed = self.count()?.into();
        if self.code.variant == PenVariant::Konstantinos {
            self.diameter = self.count()?;
        }
        Ok(())
    }

    fn next_code(&mut self) -> Result<(), Fault> {
        let first = self.byte()?;
        let is_isidore = self.code.encoding == PenEncoding::Isidore;
        match first & 0xf0 {
            ..REPEAT => {
                self.own_diameter()?;
                self.increment(first)?;
            }
            REPEAT => {
                let count = (self.byte()? & 0x7f) + 1;
                let last = self.last_increment.ok_or(Fault::NothingToRepeat)?;
                (0..count).try_for_each(|_| self.increment(last))?;
            }
            INSTANT => self.instant_increments = self.count()?,
            PAUSE => {
                let frames = self.count()?;
                self.wait(frames)?;
            }
            BRUSH if self.code.variant == PenVariant::Konstantinos => self.diameter = self.count()?,
            BRUSH => return Err(Fault::NotInForm("Metavlitos")),
            SPEED => {
                let target = Time::from(self.count()?);
                let increments = self.count()?;
                self.speed = self.speed.manageable();
                self.ramp = (target.minus(self.speed)?.over(increments)?, increments);
            }
            SKIP if is_isidore => self.sweep.along += self.sweep.direction * i64::from(self.byte()? & 0x7f),
            SKIP => return Err(Fault::NotInForm("ROXANA")),
            PLACE if is_isidore => self.sweep = Sweep::new(first, (self.byte()? & 0x7f).into()),
            PLACE => {
                self.pixel = [self.byte()?, self.byte()?].map(|biased| i64::from(biased) - PLACE_BIAS);
                self.own_diameter()?;
                if first & 1 != 0 {
                    self.stamp()?;
                    self.wait(1)?;
                }
            }
            _ => return Err(Fault::Unknown),
        }
        Ok(())
    }

    fn increment(&mut self, byte: u8) -> Result<(), Fault> {
        self.last_increment = Some(byte);
        let step = |shift: u8| i64::from(byte >> shift & 7) - STEP_BIAS;
        self.pixel = match self.code.encoding {
            PenEncoding::Isidore => self.sweep.stamp(byte.into()),
            PenEncoding::Roxana => [self.pixel[0] + step(4), self.pixel[1] + step(0)],
        };
        self.stamp()?;
        if let (change, left @ 1..) = self.ramp {
            self.speed = self.speed.plus(change)?;
            self.ramp = (change, left - 1);
        }
        let is_instant = self.instant_increments > 0;
        self.instant_increments = self.instant_increments.saturating_sub(1);
        self.wait((!is_instant).into())
    }

    fn stamp(&mut self) -> Result<(), Fault> {
        self.stamps.push(Stamp { pixel: self.pixel, diameter: self.diameter, seconds: self.now.seconds() });
        self.times.push(self.now);
        Ok(limits::PEN_MARKS.check(self.stamps.len())?)
    }

    fn wait(&mut self, frames: u32) -> Result<(), Fault> {
        // Frames at many different speeds would soon need a denominator that nothing can hold.
        self.now = self.now.plus(Time::from(frames).over(self.speed)?.manageable())?.manageable();
        Ok(())
    }

    fn own_diameter(&mut self) -> Result<(), Fault> {
        if self.code.variant == PenVariant::Metavlitos {
            self.diameter = self.count()?;
        }
        Ok(())
    }

    /// Counts, speeds and diameters are stored minus 1.
    fn count(&mut self) -> Result<u32, Fault> {
        Ok(u32::from(self.byte()?) + 1)
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        self.rest.split_off_first().copied().ok_or(Fault::CutOff)
    }
}
