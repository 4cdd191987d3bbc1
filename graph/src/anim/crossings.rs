//! Finds when a number that runs between 0 and 1 passes a level.

use super::{SampleError, Time};

const STEPS_PER_SECOND: f64 = 240.0;
const MIN_STEPS: usize = 512;
/// A fall or rise of this much in no time is a loop starting again, which passes nothing on the way.
const WRAP: f64 = 0.999;

type Read<'a> = dyn FnMut(f64) -> Result<f64, SampleError> + 'a;

#[derive(Clone, Copy)]
struct Point {
    seconds: f64,
    value: f64,
}

/// The number at even steps, and exactly at each turn, so that it only rises or only falls between points.
pub(super) struct Trace(Vec<Point>);

impl Trace {
    pub(super) fn steps([start, end]: [Time; 2]) -> usize {
        MIN_STEPS.max(((end.seconds() - start.seconds()) * STEPS_PER_SECOND) as usize)
    }

    pub(super) fn new(span: [Time; 2], read: &mut Read<'_>) -> Result<Self, SampleError> {
        let steps = Self::steps(span) as i64;
        let [start, end] = span.map(Time::seconds);
        let step = ((end - start) / steps as f64).max(1e-6);
        // A step beyond each end shows a turn or a crossing that lies right on it.
        let instants = (-1..=steps + 1).map(|index| start + step * index as f64).filter(|at| *at >= 0.0);
        let mut points: Vec<Point> =
            instants.map(|seconds| point(seconds, read)).collect::<Result<_, _>>()?;
        let turns =
            points.array_windows().filter(|[a, b, c]| (b.value - a.value) * (c.value - b.value) < 0.0);
        let turns: Vec<Point> = turns.map(|around| turn(*around, read)).collect::<Result<_, _>>()?;
        points.extend(turns);
        points.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(Self(points))
    }

    /// The first `most` instants at which the number comes to `level` or passes it.
    pub(super) fn crossings(
        &self,
        level: f64,
        most: usize,
        read: &mut Read<'_>,
    ) -> Result<Vec<f64>, SampleError> {
        let side = |point: Point| point.value.partial_cmp(&level).filter(|side| side.is_ne());
        let start = self.0.first().filter(|first| first.seconds == 0.0 && side(**first).is_none());
        let mut found: Vec<f64> = start.map(|first| first.seconds).into_iter().collect();
        for &[mut from, mut to] in self.0.array_windows() {
            if found.len() >= most {
                break;
            }
            let before = side(from);
            let arrival = to;
            if before.is_none() || side(to) == before {
                continue;
            }
            for _ in 0..40 {
                let middle = point(from.seconds.midpoint(to.seconds), read)?;
                *(if side(middle) == before { &mut from } else { &mut to }) = middle;
            }
            let jump = (to.value - from.value).abs();
            if side(arrival).is_none() && jump < 1e-15 {
                // A curve that lands softly looks to floats as if it had arrived a little early.
                found.push(arrival.seconds);
            } else if jump < WRAP || side(arrival).is_none() {
                found.push(to.seconds);
            }
        }
        Ok(found)
    }
}

fn point(seconds: f64, read: &mut Read<'_>) -> Result<Point, SampleError> {
    Ok(Point { seconds, value: read(seconds)? })
}

/// Closes in on the peak or trough that the middle point is nearest to.
fn turn([mut left, mut best, mut right]: [Point; 3], read: &mut Read<'_>) -> Result<Point, SampleError> {
    let sign = (best.value - left.value).signum();
    for _ in 0..60 {
        let is_left = best.seconds - left.seconds > right.seconds - best.seconds;
        let (near, far) = if is_left { (&mut left, &mut right) } else { (&mut right, &mut left) };
        let probe = point(near.seconds.midpoint(best.seconds), read)?;
        if sign * probe.value > sign * best.value {
            *far = std::mem::replace(&mut best, probe);
        } else {
            *near = probe;
        }
    }
    // So that a bounce which only touches a level counts as reaching it.
    Ok(Point { value: (best.value * 1e7).round() / 1e7, ..best })
}
