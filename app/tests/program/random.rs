//! Random graphs over the whole registry, with extreme and degenerate values. `RANDOM_GRAPHS` and
//! `RANDOM_SEED` choose the run.

use flipwire_export::{Export, Format, Part};
use flipwire_gpu::{Backend, RenderError, Renderer, View};
use flipwire_graph::{
    Category, Compiled, Compiler, Document, DrawList, Folder, Length, Port, Registry, Take, Time, Type,
    Value, Widget, kurbo::Affine,
};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use serde_json::{Value as Json, json};

use crate::repository;

mod live;
mod rigs;

const DEFAULT_GRAPHS: u64 = 60;
const NODES: usize = 14;
const USUAL: [f64; 8] = [0.0, 0.3, 0.5, 1.0, 2.0, 7.0, 20.0, -12.0];
const EXTREME: [f64; 11] = [-1.0, -0.0, 1e-300, 1e-9, 0.999_999_9, 360.0, 1e4, 1e8, -1e8, 1e18, 1e300];

struct Grower {
    dice: SmallRng,
    /// Each output that works, with its type.
    wires: Vec<(String, Type)>,
    /// The types of the nodes that work.
    built: Vec<String>,
}

impl Grower {
    fn number(&mut self) -> f64 {
        let options = if self.dice.random_ratio(1, 4) { &EXTREME[..] } else { &USUAL };
        *options.choose(&mut self.dice).unwrap()
    }

    fn one_of(&mut self, options: &[&str]) -> Json {
        (*options.choose(&mut self.dice).unwrap()).into()
    }

    fn input(&mut self, port: &Port) -> Option<Json> {
        let fitting: Vec<_> = self.wires.iter().filter(|(_, ty)| port.types.contains(ty)).collect();
        let is_wired = port.types.contains(&Type::Picture)
            || port.types == [Type::Pose]
            || self.dice.random_ratio(if port.is_animated { 4 } else { 1 }, 10);
        if let Some((wire, _)) = fitting.choose(&mut self.dice).filter(|_| is_wired) {
            return Some(json!({ "wire": wire }));
        }
        Some(match (&port.widget, port.types.choose(&mut self.dice)?) {
            (Widget::Choice(choices), _) => choices.choose(&mut self.dice)?.as_str().into(),
            (Widget::Curve, _) => {
                self.one_of(&["linear", "elastic_in_out", "back_in", "steps(1)", "cubic-bezier(0,9,1,-9)"])
            }
            (Widget::Integer, _) => self.number().round().into(),
            (_, Type::Number) => self.number().into(),
            (_, Type::Vec2) => json!([self.number(), self.number()]),
            (_, Type::Time) if self.dice.random() => self.one_of(&["1/3", "1/7", "1/1000003", "2/11"]),
            (_, Type::Time) => self.number().into(),
            (_, Type::Color) => self.one_of(&["red", "transparent", "#00ff0080", "white", "#00000001"]),
            (_, Type::Path) => self.one_of(&[
                "M0 0",
                "M0 0 L0 0 Z",
                "M-9 0 C90 9 -90 9 9 0",
                "M0 0 h1e-9",
                "M0 0 L9 9 M3 0 l9e6 1",
            ]),
            (_, Type::Toggle) => self.dice.random::<bool>().into(),
            (_, Type::File) if matches!(port.widget, Widget::ColorsOf(_)) && self.dice.random_ratio(4, 5) => {
                return None;
            }
            (_, Type::File) => "butterfly.png".into(),
            (_, Type::Key) => json!({ "at": self.number(), "value": self.number() }),
            (_, Type::Text) => {
                self.one_of(&["", " ", "t * a / b", "vec2(t, 1)", "Hi\nשלום\u{301}", "1d01e1051011"])
            }
            _ => return None,
        })
    }

    /// Most nodes that do not compile are tried again, as nothing downstream of them would be tested.
    fn grow(&mut self, compiler: &mut Compiler) -> (Document, Compiled) {
        let specs: Vec<_> = Registry::built_in().iter().collect();
        let effects: Vec<_> =
            specs.iter().copied().filter(|spec| spec.category == Category::Pixels).collect();
        let mut document = Document::default();
        let is_live = self.dice.random_ratio(1, 2);
        if is_live {
            self.add_controls(&mut document);
        }
        let is_rigged = self.dice.random_ratio(1, 3);
        if is_rigged {
            self.add_rig(&mut document);
        }
        for _ in 0..NODES {
            let wants_live = is_live && self.dice.random_ratio(1, 3);
            let spec = *specs.choose(&mut self.dice).unwrap();
            let spec =
                if self.dice.random_ratio(1, 8) { *effects.choose(&mut self.dice).unwrap() } else { spec };
            let spec = if wants_live { self.live_spec() } else { spec };
            let spec = if is_rigged && self.dice.random() { self.rig_spec() } else { spec };
            let id = document.add_node(&spec.id);
            for _ in 0..4 {
                for port in &spec.ports {
                    let is_needed = port.types.contains(&Type::Picture) || port.default.is_none();
                    let input = match self.dice.random_ratio(if is_needed { 8 } else { 3 }, 10) {
                        false => None,
                        true if port.is_list => {
                            Some((0..self.dice.random_range(0..4)).flat_map(|_| self.input(port)).collect())
                        }
                        true => self.input(port),
                    };
                    document.set_input(&id, &port.name, input).unwrap();
                }
                for (port, input) in [self.matched_inputs(spec, &id, is_live), self.rig_inputs(spec)].concat()
                {
                    document.set_input(&id, port, Some(input)).unwrap();
                }
                let compiled = compiler.compile(&document);
                self.built.extend(compiled.value(&id).is_ok().then(|| spec.id.clone()));
                let wires = spec.outputs.iter().map(|output| format!("{id}.{}", output.name));
                self.wires
                    .extend(wires.filter_map(|wire| Some((wire.clone(), compiled.value(&wire).ok()?.ty()))));
                if compiled.value(&id).is_ok() {
                    break;
                }
            }
        }
        if is_live {
            document.set_entry("takes", "random", Some(self.take()));
        }
        let compiled = compiler.compile(&document);
        (document, compiled)
    }
}

fn instants(length: Length) -> [f64; 5] {
    let end = length.finite().map_or(1e6, Time::seconds);
    [-1.0, 0.0, 0.31, end * 0.77, end]
}

/// A failure must be an error, which these ignore, and never a panic or a NaN.
fn sample(value: &Value) {
    for at in instants(value.length()) {
        let is_sound = match value {
            Value::Number(clip) => clip.at(at).map_or(true, f64::is_finite),
            Value::Vec2(clip) => clip.at(at).map_or(true, |vec2| vec2.is_finite()),
            Value::Color(clip) => {
                clip.at(at).map_or(true, |color| color.0.iter().all(|channel| channel.is_finite()))
            }
            Value::Path(clip) => clip.at(at).map_or(true, |path| path.is_finite()),
            Value::Pose(clip) => {
                clip.at(at).map_or(true, |pose| pose.locals().iter().all(|bone| bone.matrix().is_finite()))
            }
            Value::Picture(clip) => {
                let mut list = DrawList::default();
                clip.at(at).map(|picture| list.fill(&picture)).ok();
                let mut quads = list.quads().iter();
                quads.all(|quad| {
                    quad.corners.iter().all(|corner| corner.is_finite())
                        && quad.uvs.as_flattened().iter().all(|uv| uv.is_finite())
                })
            }
            _ => true,
        };
        assert!(is_sound, "it is not finite at {at} s");
    }
}

fn draw_on_both(list: &DrawList, view: &View, renderers: &mut [Renderer; 2]) {
    match renderers.each_mut().map(|renderer| renderer.render(list, view)) {
        [Ok(gpu), Ok(cpu)] => {
            let weighted =
                |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|channel| u32::from(channel) * u32::from(a) / 255);
            let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
                weighted(**a).iter().zip(weighted(**b)).any(|(a, b)| a.abs_diff(b) > 8)
            };
            let different = gpu.pixels().iter().zip(cpu.pixels()).filter(differs).count();
            assert!(different <= gpu.pixels().len() / 50, "{different} pixels differ between the renderers");
        }
        [Err(RenderError::Limit(_)), Err(RenderError::Limit(_))] => {}
        other => unreachable!("the renderers disagree: {:?}", other.map(|result| result.map(drop))),
    }
}

#[test]
fn random_graphs_compile_sample_draw_alike_and_export() {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("RANDOM_SEED", 0);
    let count = setting("RANDOM_GRAPHS", DEFAULT_GRAPHS);
    let folder = tempfile::tempdir().unwrap();
    let mut renderers = [Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap());
    let mut exported = 0;
    let mut played_count = 0;
    let mut built = Vec::new();
    for seed in first..first + count {
        println!("seed {seed}");
        let mut grower = Grower { dice: SmallRng::seed_from_u64(seed), wires: Vec::new(), built: Vec::new() };
        let (document, compiled) =
            grower.grow(&mut Compiler::new(Folder::new(repository().join("projects/butterfly"))));
        (count == 1).then(|| println!("{document}"));
        let mut view = View::new([48, 40]);
        let mut last = None;
        view.transform = Affine::translate((24.0, 20.0));
        view.pixel_art = grower.dice.random();
        view.clean_rotation = seed.is_multiple_of(3);
        let take: Option<Take> =
            document.entries("takes").next().map(|(name, _)| compiled.take(name).unwrap());
        built.append(&mut grower.built);
        for (wire, _) in &grower.wires {
            (count == 1).then(|| println!("{wire}"));
            let value = compiled.value(wire).unwrap();
            // With no take, the far instant of an endless clip would be stepped to.
            let value = &match take.as_ref().filter(|_| value.is_live()).map(|take| value.under(take)) {
                Some(Ok(played)) => {
                    played_count += 1;
                    played
                }
                Some(Err(_)) => continue,
                None => value.clone(),
            };
            sample(value);
            let Value::Picture(clip) = value else { continue };
            let mut list = DrawList::default();
            if clip.at(0.31).is_ok_and(|picture| list.fill(&picture).is_ok()) {
                draw_on_both(&list, &view, &mut renderers);
                last = Some(clip.clone());
            }
        }
        let Some(clip) = last else { continue };
        let mut canvas = flipwire_graph::Canvas::default();
        canvas.size = Some(view.size);
        canvas.pixel_art = view.pixel_art;
        canvas.fps = Time::from(10);
        let mut export = Export::new(flipwire_graph::Output::new(clip, canvas));
        export.part = Part::First(Time::new(3, 10).unwrap());
        let format = *[Format::Gif, Format::Apng, Format::Webp, Format::Json, Format::Godot, Format::Mesh]
            .choose(&mut grower.dice)
            .unwrap();
        let path = folder.path().join("out").with_extension(format.extension());
        if export.write(&path, format, &mut renderers[1], |_, _| {}).is_ok() {
            exported += 1;
            assert!(
                format != Format::Mesh
                    || flipwire_export::MeshData::from_bytes(&std::fs::read(path).unwrap()).is_ok()
            );
        }
    }
    assert!(2 * exported >= count - 1, "only {exported} graphs got as far as a file");
    if count >= DEFAULT_GRAPHS {
        assert!(played_count >= 2 * count, "only {played_count} clips were played under a take");
        for id in live::NODES.into_iter().chain(rigs::NODES) {
            assert!(built.iter().any(|own| own == id), "no `{id}` compiled");
        }
    }
}
