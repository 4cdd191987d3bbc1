//! A page that turns, and a book of them.

use std::sync::Arc;

use kurbo::{Point, Vec2};

use super::{Category, FAR, NUMBER, NodeSpec, PICTURE, Port, VEC2};
use crate::{
    Anim, Curve, Diagnostic, Grip, NodeNow, Picture, SampleError, Texture, Time, Type, Value,
    diagnostic::OnPort,
    page::{Corner, Model, Paper, Pose, Sides, Strips},
    path::{Pacing, Track},
    picture::{Face, direction},
    spec::Build,
};

const GRIP_LABEL: &str = "Page corner";
const DIVISIONS: [f64; 10] = [0.0, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0];

pub(super) fn page_curl() -> NodeSpec {
    let progress = "0 on the right, and 1 on the left. Unset, the page turns once in `duration`.";
    let pull = "Corner model: a path for the corner to follow, or a point to hold it at.";
    let own = [
        Port::animated("front", PICTURE, "What shows while the page is on the right. Unset, it is blank."),
        Port::animated("back", PICTURE, "What shows once it is on the left. Unset, it is blank."),
        Port::animated("progress", NUMBER, progress).range(0.0, 1.0),
        Port::animated("pull", &[Type::Vec2, Type::Path], pull).unit("px"),
    ];
    let doc = "Turns a page about a spine that runs down from `spine`. Each side's frame is stretched to fill it. `tip` is where its free corner is.";
    NodeSpec::with_outputs(
        "page_curl",
        Category::Motion,
        doc,
        with_paper_ports(own, "linear"),
        &[("picture", PICTURE), ("tip", VEC2)],
        build_page,
    )
    .with_grip(page_grip)
    .without_box()
    .with_keywords(&["paper", "peel", "page turn"])
}

fn build_page(node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let paper = Arc::new(paper(node)?);
    let is_forward = paper.is_forward;
    let held = node.optional::<Value>("pull")?.filter(|_| matches!(paper.model, Model::Corner(_)));
    let progress = match (node.optional("progress")?, &held) {
        (Some(progress), _) => progress,
        (None, Some(Value::Vec2(_))) => Anim::still(0.0),
        (None, _) => turn(node)?.map(move |done| if is_forward { done } else { 1.0 - done }),
    };
    let pull: Anim<Option<Point>> = match held {
        Some(Value::Vec2(point)) => point.map(|point| Some(point.to_point())),
        Some(Value::Path(path)) => path
            .map(|path| Arc::new(Track::new(&path, Pacing::Even)))
            .zip(&progress, move |track, progress| {
                Some(track.at(if is_forward { progress } else { 1.0 - progress }).0)
            }),
        _ => Anim::still(None),
    };
    let pose = progress.zip(&pull, |progress, pull| (progress, pull));
    let pose = pose.zip(&node.get("shading")?, |(progress, pull), shading| Pose {
        progress,
        pull,
        shading,
        lies_over: [false; 2],
    });
    let sides = face(node.optional("front")?).zip(&face(node.optional("back")?), |front, back| (front, back));
    let for_tip = paper.clone();
    let picture = sides.zip(&pose, move |(front, back), pose| {
        let mut quads = Vec::new();
        paper.draw(&Sides { front, back }, pose, &mut quads);
        paper.picture(quads)
    });
    Ok(vec![picture.counted().into(), pose.map(move |pose| for_tip.tip(pose).to_vec2()).into()])
}

pub(super) fn book() -> NodeSpec {
    let page =
        "How many leaves have been turned; 1.5 is half way through the second. Unset, all turn in order.";
    let own = [
        Port::animated("pages", PICTURE, "Two for each leaf, front and back, starting with the cover.")
            .list(),
        Port::animated("page", NUMBER, page).at_least(0.0),
        Port::seconds("pause", "How long the book rests before each turn, and after the last.")
            .default(0.5)
            .at_least(0.0),
    ];
    let doc = "Turns through a list of pages, with the resting ones beneath. It starts closed, on the right. `tip` is the free corner of the leaf that turns, and `page` how many have turned.";
    NodeSpec::with_outputs(
        "book",
        Category::Motion,
        doc,
        with_paper_ports(own, "sine_in_out"),
        &[("picture", PICTURE), ("tip", VEC2), ("page", NUMBER)],
        build_book,
    )
    .with_grip(book_grip)
    .with_keywords(&["pages", "album"])
}

fn build_book(node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let paper = Arc::new(paper(node)?);
    let faces: Vec<Anim<Option<Face>>> =
        node.list("pages")?.into_iter().map(|page| face(Some(page))).collect();
    let count = faces.len();
    // A last leaf with no back stays where it is.
    let turns = count / 2;
    let position = node.optional("page")?.map_or_else(|| reading(node, turns, paper.is_forward), Ok)?;
    let state = position
        .zip(&node.get::<Anim<f64>>("shading")?, move |page: f64, shading| (page.min(turns as f64), shading));
    let for_tip = paper.clone();
    let tip = state.map(move |(position, shading)| {
        let progress = position - position.floor().min(turns.saturating_sub(1) as f64);
        for_tip.tip(Pose { progress, pull: None, shading, lies_over: [false; 2] }).to_vec2()
    });
    let picture = state.picking_from(&faces, move |(position, shading), page| {
        let leaf = position as usize;
        let progress = position.fract();
        let mut quads = Vec::new();
        let lies_over = [2 * leaf + 2 < count, leaf > 0];
        let mut draw = |front: Option<usize>, back: Option<usize>, progress: f64| {
            let mut side = |index: Option<usize>| index.map_or(Ok(None), &mut *page).map(Option::flatten);
            paper.draw(
                &Sides { front: side(front)?, back: side(back)? },
                Pose { progress, pull: None, shading, lies_over },
                &mut quads,
            );
            Ok::<_, SampleError>(())
        };
        let is_turning = progress > 0.0;
        draw(None, (2 * leaf).checked_sub(1), 1.0)?;
        draw(Some(2 * (leaf + usize::from(is_turning))), None, 0.0)?;
        if is_turning {
            draw(Some(2 * leaf), Some(2 * leaf + 1), progress)?;
        }
        Ok(paper.picture(quads))
    });
    Ok(vec![picture.counted().into(), tip.into(), state.map(|(position, _)| position).into()])
}

/// A page of the corner model is held where its corner is put.
fn page_grip(page: &dyn NodeNow) -> Option<Grip> {
    match page.says("model", "corner") {
        true => Some(Grip::of_point(GRIP_LABEL, "pull", page.output("tip")?)),
        false => turning_grip(page, "progress", 0.0),
    }
}

fn book_grip(book: &dyn NodeNow) -> Option<Grip> {
    let last_leaf = (book.node().items("pages").len() / 2).checked_sub(1)?;
    turning_grip(book, "page", book.output("page")?.x.floor().min(last_leaf as f64))
}

/// Turns the leaf that follows `turned` others, until its edge is where the corner is put.
fn turning_grip(page: &dyn NodeNow, port: &'static str, turned: f64) -> Option<Grip> {
    const STEPS: u8 = 200;
    let is_peeled = page.says("model", "corner");
    let spine = page.port("spine")?.x;
    let width = page.port("size")?.x;
    let reach = move |progress: f64| match is_peeled {
        true => 1.0 - 2.0 * progress,
        // The edge swings through half a circle, on a radius of about the page's width.
        false => (0.9 + 0.2 * direction(360.0 * progress).x) * direction(180.0 * progress).x,
    };
    let number_at = move |corner: Vec2| {
        let mut shares = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        turned + shares.find(|progress| reach(*progress) <= (corner.x - spine) / width).unwrap_or(1.0)
    };
    Some(Grip {
        number_at: Some(Box::new(number_at)),
        ..Grip::of_point(GRIP_LABEL, port, page.output("tip")?)
    })
}

fn with_paper_ports(own: impl IntoIterator<Item = Port>, curve: &str) -> Vec<Port> {
    let divisions =
        "Strips model: where the page is cut, from 0 at the spine to 1. Unset, finer near the spine.";
    let shared = [
        Port::setting("size", VEC2, "The width and height of one page.")
            .default([250, 400])
            .range(0.0, FAR)
            .unit("px"),
        Port::setting("spine", VEC2, "Where the top of the spine is.")
            .default([0, 0])
            .range(-FAR, FAR)
            .unit("px"),
        Port::seconds("duration", "How long a turn takes.").default(1).at_least(0.0),
        Port::choice("direction", &["forward", "backward"], "`forward` turns from right to left."),
        Port::curve(curve),
        Port::choice(
            "model",
            &["strips", "corner"],
            "`strips` lifts the whole edge. `corner` peels from one corner.",
        ),
        Port::animated("shading", NUMBER, "How dark its shading and its shadow are.")
            .default(0.5)
            .range(0.0, 1.0),
        Port::setting("divisions", NUMBER, divisions).range(0.0, 1.0).list(),
        Port::setting("thickness", NUMBER, "Strips model: how high a resting page lies.")
            .default(16)
            .at_least(0.0)
            .unit("px"),
        Port::setting("radius", NUMBER, "Corner model: how wide the roll is. Unset, an eighth of the page.")
            .at_least(0.0)
            .unit("px"),
        Port::choice("corner", &["bottom", "top"], "Corner model: the corner that is pulled."),
    ];
    own.into_iter().chain(shared).collect()
}

fn paper(node: &Build) -> Result<Paper, Diagnostic> {
    let size = node.get::<Vec2>("size")?.to_size();
    if size.min_side() < 1e-3 {
        return Err(Diagnostic::error("a page needs a width and a height above 0").on("size"));
    }
    let model = if node.get::<String>("model")? == "corner" {
        let radius = node.optional("radius")?.unwrap_or(size.min_side() / 8.0);
        Model::Corner(Corner { radius, is_top: node.get::<String>("corner")? == "top" })
    } else {
        let divisions =
            Some(node.list::<f64>("divisions")?).filter(|list| !list.is_empty()).unwrap_or(DIVISIONS.into());
        if divisions.first() != Some(&0.0)
            || divisions.last() != Some(&1.0)
            || !divisions.is_sorted_by(|a, b| a < b)
        {
            return Err(Diagnostic::error("must rise from 0 to 1, like [0, 0.1, 0.4, 1]").on("divisions"));
        }
        Model::Strips(Strips { divisions, thickness: node.get("thickness")? })
    };
    Ok(Paper {
        size,
        spine: node.get("spine")?,
        model,
        is_forward: node.get::<String>("direction")? == "forward",
    })
}

/// From 0 to 1 in one turn's time. Paper cannot overshoot.
fn turn(node: &Build) -> Result<Anim<f64>, Diagnostic> {
    Ok(Anim::progress(node.get("duration")?, node.get::<Curve>("curve")?)
        .on("duration")?
        .map(|done| done.clamp(0.0, 1.0)))
}

/// The number of turned leaves, as the book is read from one cover to the other.
fn reading(node: &Build, turns: usize, is_forward: bool) -> Result<Anim<f64>, Diagnostic> {
    let pause: Time = node.get("pause")?;
    let one = Anim::still(0.0).hold(pause).on("pause")?.then(&turn(node)?).on("duration")?;
    let leaves = (0..turns).map(|leaf| one.map(move |done| leaf as f64 + done));
    let read =
        Anim::concat(leaves.chain([Anim::still(turns as f64).hold(pause).on("pause")?])).on("duration")?;
    Ok(read.map(move |turned| if is_forward { turned } else { turns as f64 - turned }))
}

fn face(picture: Option<Anim<Picture>>) -> Anim<Option<Face>> {
    picture.map_or(Anim::still(Some(Face::plain(Texture::solid()))), |picture| {
        picture.map(|picture| Face::of(&picture))
    })
}
