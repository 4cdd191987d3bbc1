//! Every scene is drawn by both renderers, which must agree, and then checked for what it should show.

use std::sync::{LazyLock, Mutex, PoisonError};

use flipwire_gpu::{Backend, Frame, GpuRenderer, Renderer, View, wgpu};
use flipwire_graph::{
    Bitmap, Blend, Cell, Color, DrawList, Picture, Quad, Texture,
    kurbo::{Affine, Point, Rect},
};
use proptest::{prelude::*, test_runner::RngSeed};

/// Hardware may round a filtered or blended channel either way.
const TOLERANCE: u8 = 3;
const GLASS: Color = Color([1.0, 1.0, 1.0, 0.5]);

fn list(picture: &Picture) -> DrawList {
    let mut list = DrawList::default();
    list.fill(picture).unwrap();
    list
}

fn pixel_art(size: [u32; 2]) -> View {
    let mut view = View::new(size);
    view.pixel_art = true;
    view
}

fn weighted([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, u8::MAX].map(|channel| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8)
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    weighted(a).into_iter().zip(weighted(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// The renderers are shared, so their caches are always full of other scenes.
#[track_caller]
fn on_both(picture: &Picture, view: View) -> [Frame; 2] {
    static RENDERERS: LazyLock<Mutex<[Renderer; 2]>> = LazyLock::new(|| {
        Mutex::new([Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap()))
    });
    let mut renderers = RENDERERS.lock().unwrap_or_else(PoisonError::into_inner);
    let [gpu, cpu] = renderers.each_mut().map(|renderer| renderer.render(&list(picture), &view).unwrap());
    for (index, (a, b)) in (0..).zip(gpu.pixels().iter().zip(cpu.pixels())) {
        let place = (index % view.size[0], index / view.size[0]);
        assert!(difference(*a, *b) <= TOLERANCE, "at {place:?} the GPU drew {a:?} and the CPU {b:?}");
    }
    [gpu, cpu]
}

fn pixel(frame: &Frame, x: u32, y: u32) -> [u8; 4] {
    frame.pixels()[(y * frame.size()[0] + x) as usize]
}

fn noise(size: [u32; 2], seed: u32) -> Bitmap {
    Bitmap::from_fn(size, |x, y| noise_pixel(x, y, seed))
}

fn noise_pixel(x: u32, y: u32, seed: u32) -> [u8; 4] {
    let mixed = (x * 7919 + y * 104_729 + seed).wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).to_le_bytes()
}

fn sprite(texture: Texture, width: f64, height: f64) -> Picture {
    Picture::sprite(texture, Rect::new(0.0, 0.0, width, height))
}

#[test]
fn an_image_comes_out_as_it_went_in() {
    for view in [View::new([37, 13]), pixel_art([37, 13])] {
        for frame in on_both(&sprite(Texture::image(noise([37, 13], 1)), 37.0, 13.0), view) {
            assert!(
                (0..37 * 13)
                    .all(|i| difference(pixel(&frame, i % 37, i / 37), noise_pixel(i % 37, i / 37, 1)) == 0)
            );
        }
    }
}

#[test]
fn quads_blend_in_order_in_srgb_over_the_background() {
    let mut view = View::new([1, 1]);
    view.background = Color([0.0, 0.0, 1.0, 1.0]);
    let fill = |rgba| sprite(Texture::solid(), 1.0, 1.0).tinted(Color(rgba));
    for frame in on_both(&Picture::stack(vec![fill([1.0, 0.0, 0.0, 0.5]), fill([0.0, 1.0, 0.0, 0.5])]), view)
    {
        assert!(difference(pixel(&frame, 0, 0), [64, 128, 63, 255]) <= 1);
    }
}

#[test]
fn a_turned_mesh_has_smooth_edges_and_no_seam() {
    let vertex = |x: u32, y: u32| {
        Point::new(f64::from(x) * 7.3 + f64::from(y % 2), f64::from(y) * 6.1 + f64::from(x % 3))
    };
    let cell = |(x, y)| {
        Quad::new(Texture::solid(), [vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)])
    };
    let mesh = Picture::mesh((0..36).map(|index| cell((index % 6, index / 6))).collect(), Rect::ZERO);
    let turned = mesh.tinted(GLASS).transformed(Affine::translate((12.0, 2.0)) * Affine::rotate(0.2));
    for frame in on_both(&turned, View::new([64, 56])) {
        assert!((0..400).all(|i| pixel(&frame, 18 + i % 20, 16 + i / 20) == [255, 255, 255, 128]));
        assert!(frame.pixels().iter().all(|pixel| pixel[3] <= 128));
        assert!(frame.pixels().iter().filter(|pixel| (20..110).contains(&pixel[3])).count() > 40);
    }
}

#[test]
fn a_neighbouring_cell_never_bleeds_in_at_any_scale() {
    let sheet =
        Bitmap::from_fn(
            [96, 32],
            |x, _| if (32..64).contains(&x) { [0, 255, 0, 255] } else { [255, 0, 255, 255] },
        );
    let middle = sprite(Texture::cell(sheet, Cell { origin: [32, 0], size: [32, 32] }), 32.0, 32.0);
    for scale in [0.1, 0.45, 1.0, 1.7] {
        let placed = middle
            .clone()
            .transformed(Affine::translate((9.3, 2.6)) * Affine::rotate(0.1) * Affine::scale(scale));
        for frame in on_both(&placed, View::new([72, 72])) {
            assert!(frame.pixels().iter().any(|pixel| pixel[3] == 255));
            assert!(frame.pixels().iter().all(|pixel| pixel[0] == 0 && pixel[2] == 0));
        }
    }
}

#[test]
fn fine_stripes_shrink_to_grey_along_that_axis_only() {
    let stripes = Bitmap::from_fn([255, 4], |x, y| [255 * (x % 2) as u8, 255 * (y % 2) as u8, 0, 255]);
    for frame in on_both(&sprite(Texture::image(stripes), 15.0, 4.0), View::new([15, 4])) {
        assert!(frame.pixels().iter().all(|pixel| pixel[0].abs_diff(128) < 12));
        assert_eq!([pixel(&frame, 3, 0)[1], pixel(&frame, 3, 1)[1]], [0, 255]);
    }
}

#[test]
fn pixel_art_snaps_sprites_whole_and_leaves_meshes_alone() {
    let art = Texture::image(Bitmap::from_fn([3, 1], |x, _| [x as u8, 0, 0, 255]));
    let reds = |picture: Picture, x: f64| {
        let frames = on_both(&picture.transformed(Affine::translate((x, 0.0))), pixel_art([6, 1]));
        frames.map(|frame| {
            frame
                .pixels()
                .iter()
                .map(|p| if p[3] == 0 { '.' } else { char::from(b'0' + p[0]) })
                .collect::<String>()
        })
    };
    let centred = Picture::sprite(art.clone(), Rect::new(-1.5, 0.0, 1.5, 1.0));
    assert_eq!(reds(centred.clone(), 2.5), [".012.."; 2]);
    assert_eq!(reds(centred.clone(), 2.4), ["012..."; 2]);
    assert_eq!(reds(centred.clone(), 3.0), [".012.."; 2]);
    assert_eq!(reds(centred.transformed(Affine::FLIP_X), 3.0), ["..210."; 2]);
    let thin = Rect::new(0.0, 0.0, 0.4, 1.0);
    assert_eq!(reds(Picture::mesh(vec![Quad::upright(art, thin)], thin), 1.3), [".1...."; 2]);
}

#[test]
fn an_ellipse_has_its_area_at_any_zoom() {
    for (size, scale) in [(60.0, 1.0), (2.0, 30.0)] {
        let ellipse = sprite(Texture::ellipse(), size, size / 2.0).transformed(Affine::scale(scale));
        for frame in on_both(&ellipse, View::new([60, 30])) {
            let area: f64 = frame.pixels().iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
            assert!((area / (std::f64::consts::PI * 450.0) - 1.0).abs() < 0.005, "{area}");
            assert!(
                frame.pixels().iter().filter(|pixel| (10..245).contains(&pixel[3])).count() < 280,
                "it is blurred"
            );
        }
    }
    for frame in on_both(&sprite(Texture::ellipse(), 3.0, 3.0), pixel_art([3, 3])) {
        assert_eq!(
            frame.pixels().iter().map(|pixel| pixel[3]).collect::<Vec<_>>(),
            [0, 255, 0, 255, 255, 255, 0, 255, 0]
        );
    }
}

#[test]
fn a_layer_is_flattened_and_cropped_before_it_fades() {
    let frame = Rect::new(2.0, 0.0, 10.0, 4.0);
    for color in [Color([1.0, 0.0, 0.0, 1.0]), Color([0.0, 0.0, 1.0, 1.0])] {
        let pair = Picture::stack(vec![
            sprite(Texture::solid(), 20.0, 4.0),
            sprite(Texture::solid(), 6.0, 4.0).tinted(color),
        ]);
        let inner = Picture::sprite(Texture::layer(pair, frame), frame);
        let outer = Picture::sprite(Texture::layer(inner, frame), frame)
            .tinted(GLASS)
            .transformed(Affine::scale(2.0));
        for frame in on_both(&outer, View::new([24, 8])) {
            let faded = [color.to_bytes()[0], 0, color.to_bytes()[2], 128];
            assert_eq!(
                [3, 11, 12, 20].map(|x| pixel(&frame, x, 4)),
                [[0; 4], faded, [255, 255, 255, 128], [0; 4]]
            );
        }
    }
}

#[test]
fn textures_survive_eviction_from_the_atlas() {
    let small = sprite(Texture::image(noise([8, 8], 5)), 8.0, 8.0);
    let before = on_both(&small, pixel_art([8, 8]));
    for seed in 0..28 {
        let size = if seed % 2 == 0 { [1000, 1000] } else { [2100, 1000] };
        let large = Bitmap::from_fn(size, |_, _| [seed, 0, 0, 255]);
        for frame in on_both(&sprite(Texture::image(large), 8.0, 8.0), pixel_art([8, 8])) {
            assert_eq!(pixel(&frame, 7, 7), [seed, 0, 0, 255]);
        }
    }
    assert_eq!(on_both(&small, pixel_art([8, 8])), before);
}

#[test]
fn degenerate_quads_draw_nothing_and_huge_ones_fill_the_view() {
    let solid = || sprite(Texture::solid(), 4.0, 4.0);
    let flat_layer = sprite(Texture::layer(solid(), Rect::ZERO), 4.0, 4.0);
    let bad = [0.0, f64::NAN, f64::INFINITY, 1e300].map(|scale| solid().transformed(Affine::scale(scale)));
    for frame in on_both(&Picture::stack(bad.into_iter().chain([flat_layer]).collect()), View::new([4, 4])) {
        assert_eq!(frame.pixels(), [[0; 4]; 16]);
    }
    for frame in
        on_both(&solid().transformed(Affine::scale(1e5) * Affine::translate((-1.0, -2.0))), View::new([4, 4]))
    {
        assert_eq!(frame.pixels(), [[255; 4]; 16]);
    }
}

#[test]
fn too_much_is_refused_by_both() {
    let frame = Rect::new(0.0, 0.0, 1.0, 1.0);
    let nested = (0..40).fold(sprite(Texture::solid(), 1.0, 1.0), |inner, _| {
        Picture::sprite(Texture::layer(inner, frame), frame)
    });
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut renderer = Renderer::new(backend).unwrap();
        for (picture, size) in [(&nested, [1, 1]), (&Picture::default(), [100_000, 1])] {
            assert!(
                renderer.render(&list(picture), &View::new(size)).unwrap_err().to_string().contains("limit")
            );
        }
    }
}

#[test]
fn many_sprites_take_one_draw_call_and_an_unchanged_layer_is_not_drawn_again() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut renderer = GpuRenderer::new(&device, &queue).unwrap();
    let mut draw_calls = |picture: Picture| {
        renderer.draw(&list(&picture), &View::new([32, 32])).unwrap();
        renderer.draw_calls()
    };
    let crowd =
        Picture::stack((0..500).map(|seed| sprite(Texture::image(noise([8, 8], seed)), 8.0, 8.0)).collect());
    assert_eq!(draw_calls(crowd.clone()), 1);
    let layer = || sprite(Texture::layer(crowd.clone(), Rect::new(0.0, 0.0, 8.0, 8.0)), 8.0, 8.0);
    assert_eq!(draw_calls(layer()), 2);
    assert_eq!(draw_calls(layer().transformed(Affine::translate((3.5, 1.0)))), 1);
}

fn free_quad() -> impl Strategy<Value = Quad> {
    let jitter = prop::array::uniform4((-6.0..6.0, -6.0..6.0));
    (0.0..40.0, 0.0..40.0, 0.0..7.0, jitter, any::<[[u8; 4]; 4]>(), 0..3_u8).prop_map(
        |(x, y, angle, jitter, colors, kind)| {
            let ramp = Bitmap::from_fn([16, 16], |x, y| [16 * x as u8, 16 * y as u8, 99, 255 - 8 * x as u8]);
            let texture = [
                Texture::solid(),
                Texture::image(ramp.clone()),
                Texture::cell(ramp, Cell { origin: [3, 5], size: [9, 7] }),
            ];
            let mut quad =
                Quad::upright(texture[usize::from(kind)].clone(), Rect::new(-13.0, -13.0, 13.0, 13.0));
            for (corner, offset) in quad.corners.iter_mut().zip(jitter) {
                // Corners stay inside the view, as hardware moves an edge slightly when it clips one.
                *corner =
                    Affine::translate((x + 30.0, y + 30.0)) * Affine::rotate(angle) * (*corner + offset);
            }
            quad.colors = colors.map(Color::from_bytes);
            quad
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_renderers_agree_on_free_quads(quads in prop::collection::vec(free_quad(), 1..6)) {
        let [gpu, _] = on_both(&Picture::mesh(quads, Rect::ZERO), View::new([100, 100]));
        prop_assert!(gpu.pixels().iter().any(|pixel| pixel[3] > 0));
    }
}

#[test]
fn a_quad_that_reaches_very_far_is_cut_alike_and_has_no_seam() {
    let half = Picture::sprite(Texture::solid(), Rect::new(-1.0, 0.0, 1.0, 1.0)).tinted(GLASS);
    let far = Affine::translate((8.0, 8.0)) * Affine::rotate(0.3) * Affine::scale(1e8);
    for frame in on_both(&half.transformed(far), View::new([16, 16])) {
        assert!(pixel(&frame, 8, 2)[3] == 0 && (0..16).all(|x| pixel(&frame, x, 14)[3] == 128));
    }
}

#[test]
fn the_cut_edge_of_a_sprite_with_a_clear_rim_is_smoothed() {
    let is_inside = |at: u32| (1..15).contains(&at);
    let art = Texture::image(Bitmap::from_fn([16, 16], |x, y| {
        if is_inside(x) && is_inside(y) { [255; 4] } else { [0; 4] }
    }));
    let area = Rect::new(0.0, 0.0, 16.0, 16.0);
    let mut half = Quad::upright(art, area);
    half.corners[3] = half.corners[0];
    for frame in on_both(&Picture::mesh(vec![half], area), View::new([16, 16])) {
        assert!(pixel(&frame, 8, 8)[3].abs_diff(128) <= 1);
    }
}

fn multiplied(count: u32) -> Picture {
    let quad = |index: u32| {
        let mut quad = Quad::upright(Texture::image(noise([9, 9], index)), Rect::new(0.0, 0.0, 9.0, 9.0));
        quad.blend = Blend::Multiply;
        Picture::mesh(vec![quad], Rect::ZERO).transformed(Affine::translate((4.0 * f64::from(index), 3.0)))
    };
    Picture::stack((0..count).map(quad).collect())
}

#[test]
fn a_run_of_quads_that_multiply_takes_one_call_and_two_more_where_it_may_be_clear_behind() {
    let behind = sprite(Texture::image(noise([40, 6], 9)), 40.0, 6.0);
    let picture = Picture::stack(vec![behind, multiplied(8)]);
    let mut renderer = Renderer::new(Backend::Gpu).unwrap();
    for (background, calls) in [(Color::from_bytes([200, 150, 90, 255]), 2), (Color([0.0; 4]), 4)] {
        let mut view = View::new([48, 16]);
        view.background = background;
        on_both(&picture, view);
        renderer.render(&list(&picture), &view).unwrap();
        assert_eq!(renderer.draw_calls(), Some(calls));
    }
}

#[test]
fn a_sprite_with_wide_clear_margins_looks_as_it_does_without_them() {
    let art = |margin: u32| {
        let is_inside = |at: u32| (margin + 1..margin + 9).contains(&at);
        let pixel = |x, y| {
            if is_inside(x) && is_inside(y) { [(x - margin) as u8 * 25, 90, 200, 255] } else { [0; 4] }
        };
        let reach = f64::from(margin + 5);
        let bitmap = Bitmap::from_fn([2 * margin + 10; 2], pixel);
        Picture::sprite(Texture::image(bitmap), Rect::new(-reach, -reach, reach, reach))
    };
    for (angle, scale) in [(0.0, 1.0), (0.0, 1.5), (0.4, 1.0), (2.0, 1.6)] {
        let place = Affine::translate((40.25, 40.5)) * Affine::rotate(angle) * Affine::scale(scale);
        let [tight, wide] =
            [1, 11].map(|margin| on_both(&art(margin).transformed(place), View::new([80, 80])));
        for (tight, wide) in tight.iter().zip(&wide) {
            assert!(tight.pixels().iter().zip(wide.pixels()).all(|(a, b)| difference(*a, *b) <= TOLERANCE));
            assert!(wide.pixels().iter().filter(|pixel| pixel[3] > 0).count() >= 64);
        }
    }
}

#[test]
fn an_upright_sprite_between_pixels_is_filtered_alike_along_its_whole_width() {
    let art = sprite(Texture::image(noise([37, 9], 3)), 37.0, 9.0);
    for place in [(2.0, 1.0), (2.25, 1.0), (2.0, 1.5), (-3.625, 1.375)] {
        on_both(&art.clone().transformed(Affine::translate(place)), View::new([44, 12]));
    }
}
