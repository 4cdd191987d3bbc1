//! Colours that must not flicker in a GIF.

use super::*;

const SIDE: u32 = 48;

/// Far more colours than a palette holds. `hue` is their blue.
fn ramp(hue: u8, left: u32) -> Picture {
    let art = Bitmap::from_fn([SIDE; 2], |x, y| [5 * x as u8, 5 * y as u8, hue, 255]);
    Picture::sprite(
        Texture::image(art),
        Rect::from_origin_size((left.into(), 0.0), (SIDE.into(), SIDE.into())),
    )
}

/// The frames of a GIF, checked against those that it was made from.
#[track_caller]
fn check(pictures: impl IntoIterator<Item = Picture>, size: [u32; 2]) {
    let mut export = export(Anim::frames(pictures, time("10")).unwrap().looped(), "10");
    export.output.canvas.size = Some(size);
    export.fps = Some(time("10"));
    let shown = gif(&export).0;
    let real = pngs(&export);
    assert_eq!(shown.len(), real.len());
    for now in 0..real.len() {
        let next = (now + 1) % real.len();
        let mut error = 0;
        let mut count = 0;
        for (x, y, pixel) in real[now].enumerate_pixels() {
            let found = shown[now][(x, y)];
            assert_eq!(found[3], pixel[3]);
            if pixel[3] > 0 {
                assert!(
                    *pixel != real[next][(x, y)] || found == shown[next][(x, y)],
                    "({x}, {y}) after {now}"
                );
                error += found.0.iter().zip(pixel.0).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
                count += 3;
            }
        }
        assert!(error < 9 * count, "frame {now} is off by {}", error / count);
    }
}

fn beside_a_still(step: u8) -> Picture {
    Picture::stack(vec![ramp(128, 0), ramp(25 * step, SIDE)])
}

#[test]
fn still_colours_keep_still_over_a_clear_background() {
    check((0..10).map(beside_a_still), [2 * SIDE + 4, SIDE]);
}

#[test]
fn they_do_when_opaque_frames_give_way_to_clear_ones() {
    let picture = |step: u8| if step == 7 { ramp(128, 0) } else { beside_a_still(step) };
    check((0..10).map(picture), [2 * SIDE, SIDE]);
}

#[test]
fn they_do_in_a_clip_too_large_to_keep_in_memory() {
    check((0..5).map(beside_a_still), [2048, 2048]);
}

#[test]
fn what_comes_late_and_then_stays_gets_colours_of_its_own() {
    let picture =
        |step: u8| if step < 8 { ramp(0, 0) } else { Picture::stack(vec![ramp(0, 0), ramp(255, SIDE)]) };
    check((0..10).map(picture), [2 * SIDE + 4, SIDE]);
}
