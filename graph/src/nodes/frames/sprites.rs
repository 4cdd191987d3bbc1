//! Turns frames into pictures that stand on their pivots.

use kurbo::{Affine, Point, Vec2};

use crate::{
    Anim, Cancel, Diagnostic, Length, Picture, Quad, SampleError, Texture,
    anim::Parts,
    assets::{Cel, CelImage, FileError, Pixels},
    diagnostic::OnPort,
    spec::Build,
    suggest,
};

/// A still for each cel. Footage, and art past what a project may hold, is decoded only when it is sampled.
pub(in crate::nodes) fn sprites(node: &mut Build, cels: Vec<Cel>) -> Result<Vec<Anim<Picture>>, Diagnostic> {
    let pivots = pivots(node, &cels)?;
    let is_held = Pixels::are_worth_holding(cels.iter().filter_map(Cel::pixels));
    let still = |(cel, pivot): (Cel, Point)| match is_held {
        true => sprite(&cel, pivot, &node.cancel).map(Anim::still).on("source"),
        false => Ok(Anim::sampling(Length::STILL, Parts::default(), move |_, sampler| {
            sprite(&cel, pivot, sampler.cancel_flag()).map_err(SampleError::from)
        })),
    };
    cels.into_iter().zip(pivots).map(still).collect()
}

fn pivots(node: &mut Build, cels: &[Cel]) -> Result<Vec<Point>, Diagnostic> {
    let share: Option<Vec2> = node.optional("pivot")?;
    let wanted = node.optional::<String>("slice")?.filter(|slice| !slice.is_empty());
    let slices = || cels.iter().flat_map(|cel| &cel.slices);
    node.offer("slice", slices().map(|slice| &*slice.name));
    let first = slices().find(|slice| wanted.as_deref().is_none_or(|wanted| wanted == &*slice.name));
    if let Some(wanted) = wanted.filter(|_| first.is_none()) {
        let known = cels.iter().take(1).flat_map(|cel| &cel.slices).map(|slice| &*slice.name);
        return Err(Diagnostic::error(format!(
            "there is no slice `{wanted}` with a pivot{}",
            suggest(&wanted, known)
        ))
        .on("slice"));
    }
    let pivot = |cel: &Cel| {
        let at = |share: Vec2| Point::new(share.x * cel.size.width, share.y * cel.size.height);
        // Before a slice begins, the pivot is where it will be, so that the picture does not jump.
        let slice =
            first.map(|first| cel.slices.iter().find(|slice| slice.name == first.name).unwrap_or(first));
        share.map(at).or(slice.map(|slice| slice.position)).or(cel.pivot).unwrap_or(at(Vec2::new(0.5, 0.5)))
    };
    Ok(cels.iter().map(pivot).collect())
}

pub(in crate::nodes) fn sprite(cel: &Cel, pivot: Point, cancel: &Cancel) -> Result<Picture, FileError> {
    let (texture, quarter_turns) = match &cel.image {
        CelImage::Pixels { pixels, cell, quarter_turns, file } => {
            let bitmap = pixels.bitmap(cancel).map_err(|error| error.in_file(file))?;
            (Texture::from_file(bitmap, *cell, Some(file.clone())), *quarter_turns)
        }
        CelImage::Drawing(drawing) => (Texture::drawing(drawing.clone()), 0),
    };
    let pivot = pivot.to_vec2();
    let mut quad = Quad { position: Some(Point::ZERO), ..Quad::upright(texture, cel.covered - pivot) };
    quad.uvs.rotate_left(quarter_turns.into());
    quad.mark(cel.nine_patches.iter().map(|patch| patch.transformed(Affine::translate(-pivot))));
    let picture =
        Picture::mesh(if cel.is_blank() { Vec::new() } else { vec![quad] }, cel.size.to_rect() - pivot);
    let shown = cel.slices.iter().filter(|slice| slice.is_shown);
    Ok(shown.fold(picture, |picture, slice| picture.anchored(slice.name.clone(), slice.position - pivot)))
}
