//! Every public item of the released Rust API, one a line, used as a program would use it. The test is that this
//! compiles. It is frozen: add to it at a release, and never change it.
#![allow(dead_code, clippy::all, clippy::pedantic, reason = "nothing here runs")]

use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
    str::FromStr,
};

/// Implements the traits that a program can implement.
#[derive(Clone)]
struct Own;

macro_rules! is {
    ($type:ty: $($trait:ident),*) => {
        const _: fn() = || {
            fn has<T: Sized $(+ $trait)*>() {}
            has::<$type>();
        };
    };
}

#[rustfmt::skip]
mod graph {
    use flipwire_graph::*;
    use super::*;

    fn anchor_fields(it: Anchor) { let _: &std::sync::Arc<str> = &it.name; let _: &kurbo::Point = &it.position; let _: &f64 = &it.angle; let _: &bool = &it.is_in_particle; }
    is!(Anchor: Clone, Debug, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn anim_map<T: Animatable, U: Animatable>(it: &Anim<T>, change: impl Fn(T) -> U + Send + Sync + 'static) { let _: Anim<U> = <Anim<T>>::map(it, change); }
    fn anim_zip<T: Animatable, U: Animatable, V: Animatable>(it: &Anim<T>, other: &Anim<U>, combine: impl Fn(T, U) -> V + Send + Sync + 'static) { let _: Anim<V> = <Anim<T>>::zip(it, other, combine); }
    fn anim_ap<T: Animatable, A: Animatable, B: Animatable>(it: &Anim<T>, argument: &Anim<A>) where T: Fn(A) -> B { let _: Anim<B> = <Anim<T>>::ap(it, argument); }
    fn anim_copies<T: Animatable>(it: &Anim<T>, count: u32) { let _: Anim<Vec<T>> = <Anim<T>>::copies(it, count); }
    fn anim_copy_index() { let _: Anim<u32> = <Anim<u32>>::copy_index(); }
    fn anim_marked<T: Animatable>(it: &Anim<T>, name: &str, at: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::marked(it, name, at); }
    fn anim_markers<T: Animatable>(it: &Anim<T>, start: Time, end: Time) { let _: Result<Vec<Marker>, MarkerError> = <Anim<T>>::markers(it, start, end); }
    fn anim_marker_warning<T: Animatable>(it: &Anim<T>, start: Time, end: Time) { let _: Option<Diagnostic> = <Anim<T>>::marker_warning(it, start, end); }
    fn anim_all_markers<T: Animatable>(it: &Anim<T>) { let _: Result<Vec<Marker>, MarkerError> = <Anim<T>>::all_markers(it); }
    fn anim_marker_span<T: Animatable>(it: &Anim<T>) { let _: Result<Time, TimeError> = <Anim<T>>::marker_span(it); }
    fn anim_tween<T: Mix>(from: T, to: T, duration: Time, curve: Curve) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::tween(from, to, duration, curve); }
    fn anim_mix<T: Mix>(it: &Anim<T>, other: &Anim<T>, amount: &Anim<f64>) { let _: Anim<T> = <Anim<T>>::mix(it, other, amount); }
    fn anim_concat<T: Animatable>(parts: impl IntoIterator<Item = Anim<T>>) where T: Default { let _: Result<Anim<T>, TimeError> = <Anim<T>>::concat(parts); }
    fn anim_then<T: Animatable>(it: &Anim<T>, next: &Anim<T>) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::then(it, next); }
    fn anim_frames<T: Animatable>(values: impl IntoIterator<Item = T>, fps: Time) where T: Default { let _: Result<Anim<T>, TimeError> = <Anim<T>>::frames(values, fps); }
    fn anim_looped<T: Animatable>(it: &Anim<T>) { let _: Anim<T> = <Anim<T>>::looped(it); }
    fn anim_looped_times<T: Animatable>(it: &Anim<T>, times: u32) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::looped_times(it, times); }
    fn anim_ping_pong<T: Animatable>(it: &Anim<T>) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::ping_pong(it); }
    fn anim_stretch<T: Animatable>(it: &Anim<T>, factor: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::stretch(it, factor); }
    fn anim_reverse<T: Animatable>(it: &Anim<T>) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::reverse(it); }
    fn anim_delay<T: Animatable>(it: &Anim<T>, by: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::delay(it, by); }
    fn anim_hold<T: Animatable>(it: &Anim<T>, by: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::hold(it, by); }
    fn anim_trim<T: Animatable>(it: &Anim<T>, start: Time, end: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::trim(it, start, end); }
    fn anim_offset<T: Animatable>(it: &Anim<T>, by: Time) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::offset(it, by); }
    fn anim_ease<T: Animatable>(it: &Anim<T>, curve: Curve) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::ease(it, curve); }
    fn anim_remap<T: Animatable>(it: &Anim<T>, progress: &Anim<f64>) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::remap(it, progress); }
    fn anim_progress(duration: Time, curve: Curve) { let _: Result<Anim<f64>, TimeError> = <Anim<f64>>::progress(duration, curve); }
    fn anim_still<T: Animatable>(value: T) { let _: Anim<T> = <Anim<T>>::still(value); }
    fn anim_empty<T: Animatable>() where T: Default { let _: Anim<T> = <Anim<T>>::empty(); }
    fn anim_from_fn<T: Animatable>(duration: Time, value: impl Fn(f64) -> T + Send + Sync + 'static) { let _: Result<Anim<T>, TimeError> = <Anim<T>>::from_fn(duration, value); }
    fn anim_endless<T: Animatable>(value: impl Fn(f64) -> T + Send + Sync + 'static) { let _: Anim<T> = <Anim<T>>::endless(value); }
    fn anim_length<T: Animatable>(it: &Anim<T>) { let _: Length = <Anim<T>>::length(it); }
    fn anim_at<T: Animatable>(it: &Anim<T>, at: impl Into<Instant>) { let _: Result<T, SampleError> = <Anim<T>>::at(it, at); }
    fn anim_cuts<T: Animatable>(it: &Anim<T>, start: Time, end: Time) { let _: Option<Vec<Time>> = <Anim<T>>::cuts(it, start, end); }
    fn anim_stack(parts: impl IntoIterator<Item = Anim<Picture>>, ended: Ended) { let _: Result<Anim<Picture>, TimeError> = <Anim<Picture>>::stack(parts, ended); }
    is!(Anim<f64>: Clone, Debug, Send, Sync);
    fn animatable<T: Animatable>() {}
    fn bitmap_from_fn(a0: [u32; 2], straight: impl FnMut(u32, u32) -> [u8; 4]) { let _: Bitmap = Bitmap::from_fn(a0, straight); }
    fn bitmap_size(it: &Bitmap) { let _: [u32; 2] = Bitmap::size(it); }
    fn bitmap_pixels(it: &Bitmap) { let _: &[[u8; 4]] = Bitmap::pixels(it); }
    fn bitmap_content_hash(it: &Bitmap) { let _: u64 = Bitmap::content_hash(it); }
    is!(Bitmap: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn blend_variants(it: Blend) { match it { Blend::Normal => {} Blend::Add => {} Blend::Multiply => {} Blend::Screen => {} Blend::Keep => {} Blend::Erase => {} _ => {} } }
    is!(Blend: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn branch_fields(it: Branch<'_>) { let _: &&'_ [Picture] = &it.parts; let _: &bool = &it.is_settled; }
    is!(Branch<'_>: Clone, Copy, Debug, Send, Sync);
    fn cancel_cancel(it: &Cancel) { Cancel::cancel(it); }
    fn cancel_is_cancelled(it: &Cancel) { let _: bool = Cancel::is_cancelled(it); }
    is!(Cancel: Clone, Debug, Default, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn canvas_fields(it: Canvas) { let _: &Option<[u32; 2]> = &it.size; let _: &kurbo::Vec2 = &it.origin; let _: &Time = &it.fps; let _: &Color = &it.background; let _: &bool = &it.pixel_art; let _: &bool = &it.smooth_edges; }
    is!(Canvas: Clone, Copy, Debug, Default, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn category_variants(it: Category) { match it { Category::Pictures => {} Category::Effects => {} Category::Motion => {} Category::Time => {} Category::Values => {} Category::Scripts => {} Category::Groups => {} _ => {} } }
    fn category_name(it: Category) { let _: &'static str = Category::name(it); }
    is!(Category: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn cell_fields(it: Cell) { let _: &[u32; 2] = &it.origin; let _: &[u32; 2] = &it.size; let Cell { origin: _, size: _ } = it; }
    is!(Cell: Clone, Copy, Debug, Eq, Hash, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn color_fields(it: Color) { let _: &[f32; 4] = &it.0; }
    const _: Color = Color::CLEAR;
    const _: Color = Color::WHITE;
    fn color_from_bytes(rgba: [u8; 4]) { let _: Color = Color::from_bytes(rgba); }
    fn color_to_bytes(it: Color) { let _: [u8; 4] = Color::to_bytes(it); }
    fn color_premultiplied(it: Color) { let _: [f32; 4] = Color::premultiplied(it); }
    is!(Color: Clone, Copy, Debug, Default, Display, FromStr, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    is!(ColorError: Clone, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn compiled_value(it: &Compiled, wire: &str) { let _: Result<&Value, Diagnostic> = Compiled::value(it, wire); }
    fn compiled_diagnostics(it: &Compiled) { let _: &[Diagnostic] = Compiled::diagnostics(it); }
    fn compiled_warnings_for(it: &Compiled, id: &str) { let _: Vec<&Diagnostic> = Compiled::warnings_for(it, id); }
    fn compiled_files(it: &Compiled) { let _: std::collections::BTreeSet<&std::path::Path> = Compiled::files(it); }
    fn compiled_file_versions(it: &Compiled) { let _: std::collections::BTreeSet<(&std::path::Path, u64)> = Compiled::file_versions(it); }
    fn compiled_document(it: &Compiled) { let _: &Document = Compiled::document(it); }
    fn compiled_offers(it: &Compiled, id: &str, port: &str) { let _: &[String] = Compiled::offers(it, id, port); }
    fn compiled_registry(it: &Compiled) { let _: &Registry = Compiled::registry(it); }
    fn compiled_inside(it: &Compiled, id: &str) { let _: Compiled = Compiled::inside(it, id); }
    fn compiled_rebuilt(it: &Compiled) { let _: usize = Compiled::rebuilt(it); }
    fn compiled_pen_code(it: &Compiled, id: &str, form: PenCode) { let _: Result<Vec<u8>, Diagnostic> = Compiled::pen_code(it, id, form); }
    fn compiled_seams(it: &Compiled, output: &Output, cancel: &Cancel) { let _: Vec<Seam> = Compiled::seams(it, output, cancel); }
    fn compiled_check_loops(it: &Compiled, output: &Output, max_steps: u64, cancel: &Cancel) { let _: LoopCheck = Compiled::check_loops(it, output, max_steps, cancel); }
    fn compiled_canvas(it: &Compiled) { let _: Result<Canvas, Diagnostic> = Compiled::canvas(it); }
    fn compiled_output(it: &Compiled, name: Option<&str>) { let _: Result<Output, Diagnostic> = Compiled::output(it, name); }
    fn compiled_outputs(it: &Compiled) { let _: Result<Vec<Output>, Diagnostic> = Compiled::outputs(it); }
    fn compiled_period_advice(it: &Compiled, id: &str) { let _: Option<String> = Compiled::period_advice(it, id); }
    is!(Compiled: Debug, Send, Sync);
    fn compiler_new(files: impl Files + 'static) { let _: Compiler = Compiler::new(files); }
    fn compiler_live(files: impl Files + 'static) { let _: Compiler = Compiler::live(files); }
    fn compiler_console(it: &Compiler) { let _: Console = Compiler::console(it); }
    fn compiler_set_param(it: &mut Compiler, id: &str, value: impl Into<serde_json::Value>) { Compiler::set_param(it, id, value); }
    fn compiler_set_slot(it: &mut Compiler, slot: &str, image: Bitmap) { Compiler::set_slot(it, slot, image); }
    fn compiler_reset(it: &mut Compiler) { Compiler::reset(it); }
    fn compiler_compile(it: &mut Compiler, document: &Document) { let _: Compiled = Compiler::compile(it, document); }
    fn compiler_try_compile(it: &mut Compiler, document: &Document, cancel: &Cancel) { let _: Option<Compiled> = Compiler::try_compile(it, document, cancel); }
    fn compiler_files_changed(it: &Compiler) { let _: bool = Compiler::files_changed(it); }
    is!(Compiler: Debug, Send, Sync);
    fn console_take(it: &Console) { let _: Vec<String> = Console::take(it); }
    is!(Console: Clone, Debug, Default, RefUnwindSafe, Send, Sync, UnwindSafe);
    const _: Curve = Curve::LINEAR;
    fn curve_named() { let _: Option<(String, Curve)> = Curve::named().next(); }
    fn curve_at(it: Curve, progress: f64) { let _: f64 = Curve::at(it, progress); }
    is!(Curve: Clone, Copy, Debug, Display, FromStr, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    is!(CurveError: Clone, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn cycle_fields(it: Cycle) { let _: &Time = &it.intro; let _: &Time = &it.period; let Cycle { intro: _, period: _ } = it; }
    is!(Cycle: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn diagnostic_fields(it: Diagnostic) { let _: &Severity = &it.severity; let _: &Option<String> = &it.node; let _: &Option<String> = &it.port; let _: &String = &it.message; let _: &Option<Box<Location>> = &it.location; let _: &Option<Fix> = &it.fix; }
    is!(Diagnostic: Clone, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn document_add_node(it: &mut Document, kind: &str) { let _: String = Document::add_node(it, kind); }
    fn document_free_key(it: &Document, section: &str, wanted: &str) { let _: String = Document::free_key(it, section, wanted); }
    fn document_remove_node(it: &mut Document, id: &str) { Document::remove_node(it, id); }
    fn document_rename_node(it: &mut Document, id: &str, new_id: &str) { let _: Result<(), EditError> = Document::rename_node(it, id, new_id); }
    fn document_set_input(it: &mut Document, id: &str, port: &str, input: Option<serde_json::Value>) { let _: Result<(), EditError> = Document::set_input(it, id, port, input); }
    fn document_set_kind(it: &mut Document, id: &str, kind: &str) { let _: Result<(), EditError> = Document::set_kind(it, id, kind); }
    fn document_set_position(it: &mut Document, id: &str, position: [f64; 2]) { Document::set_position(it, id, position); }
    fn document_set_output(it: &mut Document, name: &str, wire: Option<Wire<'_>>) { Document::set_output(it, name, wire); }
    fn document_set_export(it: &mut Document, name: &str, preset: Option<serde_json::Value>) { Document::set_export(it, name, preset); }
    fn document_set_canvas_setting(it: &mut Document, key: &str, value: Option<serde_json::Value>) { Document::set_canvas_setting(it, key, value); }
    fn document_remove_section(it: &mut Document, section: &str) { Document::remove_section(it, section); }
    fn document_set_entry(it: &mut Document, section: &str, key: &str, value: Option<serde_json::Value>) { Document::set_entry(it, section, key, value); }
    const _: &str = Document::GROUP_PREFIX;
    fn document_group(it: &Document, name: &str) { let _: Option<Document> = Document::group(it, name); }
    fn document_set_group(it: &mut Document, name: &str, view: Document) { Document::set_group(it, name, view); }
    fn document_open(path: &std::path::Path) { let _: Result<Document, DocumentError> = Document::open(path); }
    fn document_from_bytes(bytes: &[u8]) { let _: Result<Document, DocumentError> = Document::from_bytes(bytes); }
    fn document_save(it: &Document, path: &std::path::Path) { let _: std::io::Result<()> = Document::save(it, path); }
    fn document_note(it: &Document) { let _: Option<&str> = Document::note(it); }
    fn document_nodes(it: &Document) { let _: Option<Node<'_>> = Document::nodes(it).next(); }
    fn document_node(it: &Document, id: &str) { let _: Option<Node<'_>> = Document::node(it, id); }
    fn document_outputs(it: &Document) { let _: Option<(&str, Option<Wire<'_>>)> = Document::outputs(it).next(); }
    fn document_exports(it: &Document) { let _: Option<(&str, &serde_json::Value)> = Document::exports(it).next(); }
    fn document_position(it: &Document, id: &str) { let _: Option<[f64; 2]> = Document::position(it, id); }
    fn document_canvas_setting(it: &Document, key: &str) { let _: Option<&serde_json::Value> = Document::canvas_setting(it, key); }
    fn document_depends_on(it: &Document, id: &str, source: &str) { let _: bool = Document::depends_on(it, id, source); }
    fn document_upstream<'a>(it: &'a Document, id: &'a str) { let _: std::collections::HashSet<&'a str> = Document::upstream(it, id); }
    fn document_shares_all_but(it: &Document, other: &Document, sections: &[&str]) { let _: bool = Document::shares_all_but(it, other, sections); }
    fn document_entries<'a>(it: &'a Document, key: &str) { let _: Option<(&'a String, &'a serde_json::Value)> = Document::entries(it, key).next(); }
    is!(Document: Clone, Debug, Default, Display, FromStr, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn document_error_variants(it: DocumentError) { match it { DocumentError::Io(a0) => { let _: std::io::Error = a0; } DocumentError::Encoding => {} DocumentError::Syntax(a0) => { let _: String = a0; } DocumentError::Shape(a0) => { let _: &'static str = a0; } DocumentError::Newer(a0) => { let _: u64 = a0; } DocumentError::Limit(a0) => { let _: limits::LimitError = a0; } _ => {} } }
    is!(DocumentError: Debug, Display, Error, Send, Sync);
    fn draw_list_with_origins() { let _: DrawList = DrawList::with_origins(); }
    fn draw_list_fill(it: &mut DrawList, picture: &Picture) { let _: Result<(), limits::LimitError> = DrawList::fill(it, picture); }
    fn draw_list_quads(it: &DrawList) { let _: &[Quad] = DrawList::quads(it); }
    fn draw_list_origins(it: &DrawList) { let _: &[Origin] = DrawList::origins(it); }
    fn draw_list_bounds(it: &DrawList) { let _: Option<kurbo::Rect> = DrawList::bounds(it); }
    is!(DrawList: Clone, Debug, Default, Send, Sync);
    fn drawing_size(it: &Drawing) { let _: kurbo::Size = Drawing::size(it); }
    fn drawing_content_hash(it: &Drawing) { let _: u64 = Drawing::content_hash(it); }
    fn drawing_rasterize(it: &Drawing, size: [u32; 2]) { let _: Vec<[u8; 4]> = Drawing::rasterize(it, size); }
    fn drawing_rasterize_crisp(it: &Drawing, size: [u32; 2]) { let _: Vec<[u8; 4]> = Drawing::rasterize_crisp(it, size); }
    is!(Drawing: Clone, Debug, Send, Sync);
    fn edit_error_variants(it: EditError) { match it { EditError::NoSuchNode(a0) => { let _: String = a0; } EditError::IdTaken(a0) => { let _: String = a0; } EditError::BadId => {} EditError::Malformed(a0) => { let _: String = a0; } _ => {} } }
    is!(EditError: Clone, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn ended_variants(it: Ended) { match it { Ended::Hold => {} Ended::Hide => {} Ended::Loop => {} _ => {} } }
    is!(Ended: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    impl Files for Own { fn read(&self, _: &std::path::Path) -> std::io::Result<Vec<u8>> { unreachable!() } fn list(&self, _: &std::path::Path) -> std::io::Result<Vec<String>> { unreachable!() } fn version(&self, _: &std::path::Path) -> Option<u64> { unreachable!() } }
    fn filter_variants(it: Filter) { match it { Filter::Blur(a0) => { let _: f64 = a0; } Filter::Silhouette { spread, blur } => { let _: f64 = spread; let _: f64 = blur; } Filter::Flash(a0) => { let _: Color = a0; } Filter::Palette(a0) => { let _: std::sync::Arc<[Color]> = a0; } Filter::Pixelate(a0) => { let _: f64 = a0; } _ => {} } }
    fn filter_reach(it: &Filter) { let _: f64 = Filter::reach(it); }
    is!(Filter: Clone, Debug, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn fix_variants(it: Fix) { match it { Fix::InsertTrim => {} Fix::Relink => {} Fix::Choose => {} _ => {} } }
    is!(Fix: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    const _: u32 = Focus::WHOLE;
    fn focus_choose(it: &mut Focus, numbers: &[u32]) { Focus::choose(it, numbers); }
    fn focus_holds(it: &Focus, number: u32) { let _: bool = Focus::holds(it, number); }
    fn focus_parents(it: &Focus, number: u32) { let _: Option<u32> = Focus::parents(it, number).next(); }
    fn focus_sample(it: &mut Focus, sampler: &mut Sampler, clip: &Anim<Picture>, at: Instant) { let _: Result<Picture, SampleError> = Focus::sample(it, sampler, clip, at); }
    is!(Focus: Debug, Default, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn folder_new(root: impl Into<std::path::PathBuf>) { let _: Folder = Folder::new(root); }
    is!(Folder: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn instant_at(seconds: f64) { let _: Instant = Instant::at(seconds); }
    fn instant_just_before(seconds: f64) { let _: Instant = Instant::just_before(seconds); }
    fn instant_seconds(it: Instant) { let _: f64 = Instant::seconds(it); }
    is!(Instant: Clone, Copy, Debug, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    is!(Key: Clone, Debug, Send, Sync);
    fn length_variants(it: Length) { match it { Length::Finite(a0) => { let _: Time = a0; } Length::Endless(a0) => { let _: Option<Cycle> = a0; } } }
    const _: Length = Length::STILL;
    fn length_finite(it: Length) { let _: Option<Time> = Length::finite(it); }
    fn length_cycle(it: Length) { let _: Option<Cycle> = Length::cycle(it); }
    is!(Length: Clone, Copy, Debug, Display, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn location_fields(it: Location) { let _: &String = &it.file; let _: &usize = &it.line; let _: &usize = &it.column; }
    is!(Location: Clone, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn loop_check_fields(it: LoopCheck) { let _: &Vec<Seam> = &it.seams; let _: &Option<Diagnostic> = &it.gave_up; }
    is!(LoopCheck: Clone, Debug, Default, Send, Sync);
    fn marker_fields(it: Marker) { let _: &Time = &it.at; let _: &std::sync::Arc<str> = &it.name; }
    is!(Marker: Clone, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn marker_error_variants(it: MarkerError) { match it { MarkerError::Limit(a0) => { let _: limits::LimitError = a0; } MarkerError::Time(a0) => { let _: TimeError = a0; } MarkerError::Sample(a0) => { let _: SampleError = a0; } _ => {} } }
    is!(MarkerError: Clone, Debug, Display, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    impl Mix for Own { fn mix(self, _: Own, _: f64) -> Own { unreachable!() } }
    fn node_group<'a>(it: Node<'a>) { let _: Option<&'a str> = <Node<'a>>::group(it); }
    fn node_is_port<'a>(it: Node<'a>) { let _: bool = <Node<'a>>::is_port(it); }
    fn node_id<'a>(it: Node<'a>) { let _: &'a str = <Node<'a>>::id(it); }
    fn node_kind<'a>(it: Node<'a>) { let _: &'a str = <Node<'a>>::kind(it); }
    fn node_input<'a>(it: Node<'a>, port: &str) { let _: Option<&'a serde_json::Value> = <Node<'a>>::input(it, port); }
    fn node_items<'a>(it: Node<'a>, port: &str) { let _: &'a [serde_json::Value] = <Node<'a>>::items(it, port); }
    fn node_script_file<'a>(it: Node<'a>) { let _: Option<&'a str> = <Node<'a>>::script_file(it); }
    fn node_inputs<'a>(it: Node<'a>) { let _: Option<(&'a str, &'a serde_json::Value)> = <Node<'a>>::inputs(it).next(); }
    fn node_wires<'a>(it: Node<'a>) { let _: Option<(&'a str, Wire<'a>)> = <Node<'a>>::wires(it).next(); }
    fn node_slot<'a>(it: Node<'a>) { let _: Option<&'a str> = <Node<'a>>::slot(it); }
    fn node_is_bypassed<'a>(it: Node<'a>) { let _: bool = <Node<'a>>::is_bypassed(it); }
    fn node_json<'a>(it: Node<'a>) { let _: &'a serde_json::Value = <Node<'a>>::json(it); }
    is!(Node<'_>: Clone, Copy, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn node_spec_fields(it: NodeSpec) { let _: &String = &it.id; let _: &Category = &it.category; let _: &String = &it.doc; let _: &Vec<Port> = &it.ports; let _: &Vec<OutputSpec> = &it.outputs; }
    fn node_spec_through_port(it: &NodeSpec, node: Node<'_>) { let _: Option<&Port> = NodeSpec::through_port(it, node); }
    fn node_spec_port(it: &NodeSpec, name: &str) { let _: Option<&Port> = NodeSpec::port(it, name); }
    fn node_spec_script(it: &NodeSpec) { let _: Option<&str> = NodeSpec::script(it); }
    fn node_spec_summary(it: &NodeSpec) { let _: &str = NodeSpec::summary(it); }
    is!(NodeSpec: Debug, Send, Sync);
    fn origin_node(it: &Origin) { let _: Option<String> = Origin::node(it); }
    fn origin_key(it: &Origin) { let _: u64 = Origin::key(it); }
    fn origin_particle(it: &Origin) { let _: Option<u32> = Origin::particle(it); }
    fn origin_shared_key(it: &Origin) { let _: u64 = Origin::shared_key(it); }
    is!(Origin: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn output_fields(it: Output) { let _: &String = &it.name; let _: &String = &it.node; let _: &Anim<Picture> = &it.clip; let _: &Canvas = &it.canvas; }
    fn output_new(clip: Anim<Picture>, canvas: Canvas) { let _: Output = Output::new(clip, canvas); }
    is!(Output: Clone, Debug, Send, Sync);
    fn output_spec_fields(it: OutputSpec) { let _: &String = &it.name; let _: &Vec<Type> = &it.types; }
    is!(OutputSpec: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn paint_variants(it: Paint) { match it { Paint::Image { bitmap, cell, source, .. } => { let _: Bitmap = bitmap; let _: Cell = cell; let _: Option<String> = source; } Paint::Solid => {} Paint::Ellipse => {} Paint::Drawing(a0) => { let _: Drawing = a0; } Paint::Layer { content, frame, filter, .. } => { let _: Picture = content; let _: kurbo::Rect = frame; let _: Option<Filter> = filter; } _ => {} } }
    is!(Paint: Clone, Debug, Send, Sync);
    fn path(it: Path) -> std::sync::Arc<kurbo::BezPath> { it }
    fn pen_code_fields(it: PenCode) { let _: &PenEncoding = &it.encoding; let _: &PenVariant = &it.variant; let PenCode { encoding: _, variant: _ } = it; }
    fn pen_code_is_export(bytes: &[u8]) { let _: bool = PenCode::is_export(bytes); }
    is!(PenCode: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn pen_encoding_variants(it: PenEncoding) { match it { PenEncoding::Isidore => {} PenEncoding::Roxana => {} } }
    is!(PenEncoding: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn pen_variant_variants(it: PenVariant) { match it { PenVariant::Konstantinos => {} PenVariant::Metavlitos => {} } }
    is!(PenVariant: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn picture_anchored(it: Picture, name: std::sync::Arc<str>, position: kurbo::Point) { let _: Picture = Picture::anchored(it, name, position); }
    fn picture_anchors(it: &Picture) { let _: Result<Vec<Anchor>, limits::LimitError> = Picture::anchors(it); }
    fn picture_nodes_at(it: &Picture, point: kurbo::Point) { let _: Vec<String> = Picture::nodes_at(it, point); }
    fn picture_placement_of(it: &Picture, id: &str) { let _: Option<Placement> = Picture::placement_of(it, id); }
    fn picture_branch(it: &Picture) { let _: Option<Branch<'_>> = Picture::branch(it); }
    fn picture_is_same(it: &Picture, other: &Picture) { let _: bool = Picture::is_same(it, other); }
    fn picture_sprite(texture: Texture, frame: kurbo::Rect) { let _: Picture = Picture::sprite(texture, frame); }
    fn picture_mesh(quads: Vec<Quad>, frame: kurbo::Rect) { let _: Picture = Picture::mesh(quads, frame); }
    fn picture_stack(pictures: Vec<Picture>) { let _: Picture = Picture::stack(pictures); }
    fn picture_transformed(it: Picture, transform: kurbo::Affine) { let _: Picture = Picture::transformed(it, transform); }
    fn picture_tinted(it: Picture, tint: Color) { let _: Picture = Picture::tinted(it, tint); }
    fn picture_frame(it: &Picture) { let _: Option<kurbo::Rect> = Picture::frame(it); }
    fn picture_is_still(it: &Picture) { let _: bool = Picture::is_still(it); }
    is!(Picture: Clone, Debug, Default, Send, Sync);
    fn placement_fields(it: Placement) { let _: &kurbo::Affine = &it.parent; let _: &kurbo::Affine = &it.own; let _: &kurbo::Rect = &it.frame; }
    is!(Placement: Clone, Copy, Debug, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn port_fields(it: Port) { let _: &String = &it.name; let _: &String = &it.doc; let _: &Vec<Type> = &it.types; let _: &bool = &it.is_animated; let _: &bool = &it.is_list; let _: &Option<serde_json::Value> = &it.default; let _: &Option<[f64; 2]> = &it.range; let _: &String = &it.unit; let _: &Widget = &it.widget; }
    fn port_check_wire(it: &Port, ty: Type, length: Length) { let _: Result<(), String> = Port::check_wire(it, ty, length); }
    fn port_accepts(it: &Port, ty: Type) { let _: bool = Port::accepts(it, ty); }
    fn port_names_file(it: &Port, text: &str) { let _: bool = Port::names_file(it, text); }
    is!(Port: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn quad_fields(it: Quad) { let _: &[kurbo::Point; 4] = &it.corners; let _: &[[f32; 2]; 4] = &it.uvs; let _: &[Color; 4] = &it.colors; let _: &Texture = &it.texture; let _: &Blend = &it.blend; }
    fn quad_new(texture: Texture, corners: [kurbo::Point; 4]) { let _: Quad = Quad::new(texture, corners); }
    fn quad_upright(texture: Texture, a1: kurbo::Rect) { let _: Quad = Quad::upright(texture, a1); }
    fn quad_bounds(it: &Quad) { let _: kurbo::Rect = Quad::bounds(it); }
    fn quad_snapped(it: &Quad, to_pixels: kurbo::Affine) { let _: [kurbo::Point; 4] = Quad::snapped(it, to_pixels); }
    is!(Quad: Clone, Debug, Send, Sync);
    fn registry_with_groups(it: Registry, document: &Document) { let _: Registry = Registry::with_groups(it, document); }
    fn registry_built_in() { let _: &'static Registry = Registry::built_in(); }
    fn registry_get(it: &Registry, id: &str) { let _: Option<&NodeSpec> = Registry::get(it, id); }
    fn registry_iter(it: &Registry) { let _: Option<&NodeSpec> = Registry::iter(it).next(); }
    is!(Registry: Clone, Debug, Send, Sync);
    fn sample_error_node(it: &SampleError) { let _: Option<&str> = SampleError::node(it); }
    fn sample_error_location(it: &SampleError) { let _: Option<&Location> = SampleError::location(it); }
    fn sample_error_seconds(it: &SampleError) { let _: f64 = SampleError::seconds(it); }
    fn sample_error_message(it: &SampleError) { let _: &str = SampleError::message(it); }
    is!(SampleError: Clone, Debug, Display, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn sampler_with_cancel(cancel: Cancel) { let _: Sampler = Sampler::with_cancel(cancel); }
    fn sampler_sample<T: Animatable>(it: &mut Sampler, clip: &Anim<T>, at: impl Into<Instant>) { let _: Result<T, SampleError> = Sampler::sample(it, clip, at); }
    is!(Sampler: Debug, Default, Send);
    fn seam_fields(it: Seam) { let _: &Time = &it.at; let _: &Diagnostic = &it.warning; let _: &[Picture; 2] = &it.sides; let _: &bool = &it.is_turn; }
    is!(Seam: Clone, Debug, Send, Sync);
    fn severity_variants(it: Severity) { match it { Severity::Warning => {} Severity::Error => {} _ => {} } }
    is!(Severity: Clone, Copy, Debug, Display, Eq, Ord, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn staged_file_write<E: std::convert::From<std::io::Error>>(path: &std::path::Path, content: impl FnOnce(&mut dyn std::io::Write) -> Result<(), E>) { let _: Result<StagedFile, E> = StagedFile::write(path, content); }
    fn staged_file_commit(it: StagedFile) { let _: std::io::Result<()> = StagedFile::commit(it); }
    fn staged_file_try_commit(it: &mut StagedFile) { let _: std::io::Result<()> = StagedFile::try_commit(it); }
    is!(StagedFile: Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn survey_fields(it: Survey) { let _: &kurbo::Size = &it.size; let _: &Option<kurbo::Vec2> = &it.pivot; let _: &usize = &it.frames; let _: &Vec<String> = &it.tags; let _: &Vec<String> = &it.counted_tags; let _: &bool = &it.has_short_delays; let _: &Option<Bitmap> = &it.bitmap; }
    fn survey_of(files: impl Files + 'static, source: &str) { let _: Result<Survey, Diagnostic> = Survey::of(files, source); }
    fn survey_font_size(files: impl Files + 'static, source: &str) { let _: Result<Option<f64>, Diagnostic> = Survey::font_size(files, source); }
    is!(Survey: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn texture_image(bitmap: Bitmap) { let _: Texture = Texture::image(bitmap); }
    fn texture_cell(bitmap: Bitmap, cell: Cell) { let _: Texture = Texture::cell(bitmap, cell); }
    fn texture_solid() { let _: Texture = Texture::solid(); }
    fn texture_ellipse() { let _: Texture = Texture::ellipse(); }
    fn texture_layer(content: Picture, frame: kurbo::Rect) { let _: Texture = Texture::layer(content, frame); }
    fn texture_paint(it: &Texture) { let _: &Paint = Texture::paint(it); }
    fn texture_slot(it: &Texture) { let _: Option<&str> = Texture::slot(it); }
    is!(Texture: Clone, Debug, Send, Sync);
    const _: Time = Time::ZERO;
    const _: Time = Time::ONE;
    fn time_new(numerator: i64, denominator: i64) { let _: Result<Time, TimeError> = Time::new(numerator, denominator); }
    fn time_from_seconds(seconds: f64) { let _: Result<Time, TimeError> = Time::from_seconds(seconds); }
    fn time_seconds(it: Time) { let _: f64 = Time::seconds(it); }
    fn time_plus(it: Time, other: Time) { let _: Result<Time, TimeError> = Time::plus(it, other); }
    fn time_minus(it: Time, other: Time) { let _: Result<Time, TimeError> = Time::minus(it, other); }
    fn time_times(it: Time, factor: impl Into<Time>) { let _: Result<Time, TimeError> = Time::times(it, factor); }
    fn time_over(it: Time, divisor: impl Into<Time>) { let _: Result<Time, TimeError> = Time::over(it, divisor); }
    fn time_floor(it: Time) { let _: i64 = Time::floor(it); }
    fn time_ceil(it: Time) { let _: i64 = Time::ceil(it); }
    is!(Time: Clone, Copy, Debug, Default, Display, Eq, FromStr, Hash, Ord, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn time_error_variants(it: TimeError) { match it { TimeError::Syntax(a0) => { let _: String = a0; } TimeError::Overflow => {} TimeError::Limit(a0) => { let _: limits::LimitError = a0; } TimeError::Negative(a0) => { let _: Time = a0; } TimeError::NotPositive(a0) => { let _: Time = a0; } TimeError::Backwards { start, end } => { let _: Time = start; let _: Time = end; } TimeError::Endless => {} _ => {} } }
    is!(TimeError: Clone, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn type_variants(it: Type) { match it { Type::Number => {} Type::Vec2 => {} Type::Color => {} Type::Path => {} Type::Picture => {} Type::Text => {} Type::Toggle => {} Type::Time => {} Type::File => {} Type::Key => {} _ => {} } }
    fn type_name(it: Type) { let _: &'static str = Type::name(it); }
    is!(Type: Clone, Copy, Debug, Display, Eq, Hash, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn value_variants(it: Value) { match it { Value::Number(a0) => { let _: Anim<f64> = a0; } Value::Vec2(a0) => { let _: Anim<kurbo::Vec2> = a0; } Value::Color(a0) => { let _: Anim<Color> = a0; } Value::Path(a0) => { let _: Anim<Path> = a0; } Value::Picture(a0) => { let _: Anim<Picture> = a0; } Value::Text(a0) => { let _: String = a0; } Value::Toggle(a0) => { let _: bool = a0; } Value::Time(a0) => { let _: Time = a0; } Value::File(a0) => { let _: String = a0; } Value::Key(a0) => { let _: Key = a0; } _ => {} } }
    fn value_ty(it: &Value) { let _: Type = Value::ty(it); }
    fn value_length(it: &Value) { let _: Length = Value::length(it); }
    fn value_markers(it: &Value) { let _: Result<Vec<Marker>, MarkerError> = Value::markers(it); }
    is!(Value: Clone, Debug, Send, Sync);
    fn widget_variants(it: Widget) { match it { Widget::Plain => {} Widget::Integer => {} Widget::Seed => {} Widget::Curve => {} Widget::Choice(a0) => { let _: Vec<String> = a0; } _ => {} } }
    is!(Widget: Clone, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn wire_fields(it: Wire<'_>) { let _: &&'_ str = &it.node; let _: &Option<&'_ str> = &it.output; let Wire { node: _, output: _ } = it; }
    fn wire_new<'a>(text: &'a str) { let _: Wire<'a> = <Wire<'a>>::new(text); }
    fn wire_from_json<'a>(json: &'a serde_json::Value) { let _: Option<Wire<'a>> = <Wire<'a>>::from_json(json); }
    fn wire_to_json<'a>(it: Wire<'a>) { let _: serde_json::Value = <Wire<'a>>::to_json(it); }
    is!(Wire<'_>: Clone, Copy, Debug, Display, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn call_decode_text(bytes: &[u8]) { let _: Option<String> = decode_text(bytes); }
    const _: limits::Limit = limits::ANCHORS;
    const _: limits::Limit = limits::BONES;
    const _: limits::Limit = limits::BONE_STEPS;
    const _: limits::Limit = limits::CANVAS_SIDE;
    const _: limits::Limit = limits::COLLIDERS;
    const _: limits::Limit = limits::COORDINATE;
    const _: limits::Limit = limits::COPIES;
    const _: limits::Limit = limits::CORNERS;
    const _: limits::Limit = limits::DEPTH;
    const _: limits::Limit = limits::EFFECT_REACH;
    const _: limits::Limit = limits::EXPORT_WAIT_SECONDS;
    const _: limits::Limit = limits::FILE_BYTES;
    const _: limits::Limit = limits::FILLED_PIXELS;
    const _: limits::Limit = limits::FONT_SIZE;
    const _: limits::Limit = limits::FRAMES;
    const _: limits::Limit = limits::FRAME_TEXELS;
    const _: limits::Limit = limits::GROUP_DEPTH;
    const _: limits::Limit = limits::IMAGE_PIXELS;
    const _: limits::Limit = limits::IMAGE_SIDE;
    const _: limits::Limit = limits::LAYERS;
    const _: limits::Limit = limits::LAYER_DEPTH;
    const _: limits::Limit = limits::LETTERS;
    const _: limits::Limit = limits::LOOP_CHECK_STEPS;
    fn limit_max(it: limits::Limit) { let _: u64 = limits::Limit::max(it); }
    fn limit_check(it: limits::Limit, amount: impl TryInto<u64>) { let _: Result<(), limits::LimitError> = limits::Limit::check(it, amount); }
    is!(limits::Limit: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    is!(limits::LimitError: Clone, Copy, Debug, Display, Eq, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    const _: limits::Limit = limits::MARKERS;
    const _: limits::Limit = limits::MARKER_STEPS;
    const _: limits::Limit = limits::MESH_BYTES;
    const _: limits::Limit = limits::NODES;
    const _: limits::Limit = limits::PALETTE;
    const _: limits::Limit = limits::PATH_SEGMENTS;
    const _: limits::Limit = limits::PEN_MARKS;
    const _: limits::Limit = limits::PROJECT_BYTES;
    const _: limits::Limit = limits::QUADS;
    const _: limits::Limit = limits::REBUILT_COPIES;
    const _: limits::Limit = limits::REBUILT_NODES;
    const _: limits::Limit = limits::SAMPLING_STEPS;
    const _: limits::Limit = limits::SCRIPT_BYTES;
    const _: limits::Limit = limits::SCRIPT_DEPTH;
    const _: limits::Limit = limits::SCRIPT_FILE_BYTES;
    const _: limits::Limit = limits::SCRIPT_ITEMS;
    const _: limits::Limit = limits::SCRIPT_MILLISECONDS;
    const _: limits::Limit = limits::SCRIPT_OPERATIONS;
    const _: limits::Limit = limits::SCRIPT_TEXT_BYTES;
    const _: limits::Limit = limits::SECONDS;
    const _: limits::Limit = limits::SHEET_PIXELS;
    const _: limits::Limit = limits::SIMULATED_SECONDS;
    fn call_suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) { let _: String = suggest(wrong, known); }
    fn call_to_pico8(path: &kurbo::BezPath) { let _: String = to_pico8(path); }
}

#[rustfmt::skip]
mod gpu {
    use flipwire_gpu::*;
    use flipwire_graph::kurbo;
    use super::*;

    fn backend_variants(it: Backend) { match it { Backend::Auto => {} Backend::Gpu => {} Backend::Cpu => {} _ => {} } }
    is!(Backend: Clone, Copy, Debug, Default, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn frame_size(it: &Frame) { let _: [u32; 2] = Frame::size(it); }
    fn frame_pixels(it: &Frame) { let _: &[[u8; 4]] = Frame::pixels(it); }
    fn frame_resized(it: Frame, size: [u32; 2]) { let _: Frame = Frame::resized(it, size); }
    is!(Frame: Clone, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn gpu_renderer_new(device: &wgpu::Device, queue: &wgpu::Queue) { let _: Result<GpuRenderer, RenderError> = GpuRenderer::new(device, queue); }
    fn gpu_renderer_draw(it: &mut GpuRenderer, list: &flipwire_graph::DrawList, view: &View) { let _: Result<wgpu::TextureView, RenderError> = GpuRenderer::draw(it, list, view); }
    fn gpu_renderer_prepare(it: &mut GpuRenderer, list: &flipwire_graph::DrawList, view: &View, target: Target) { let _: Result<Prepared, RenderError> = GpuRenderer::prepare(it, list, view, target); }
    fn gpu_renderer_draw_calls(it: &GpuRenderer) { let _: usize = GpuRenderer::draw_calls(it); }
    is!(GpuRenderer: Debug, Send, Sync);
    fn prepared_draw(it: &Prepared, pass: &mut wgpu::RenderPass<'_>) { Prepared::draw(it, pass); }
    is!(Prepared: Debug, Send, Sync);
    fn render_error_variants(it: RenderError) { match it { RenderError::NoAdapter(a0) => { let _: String = a0; } RenderError::Driver(a0) => { let _: String = a0; } RenderError::Empty => {} RenderError::Limit(a0) => { let _: flipwire_graph::limits::LimitError = a0; } _ => {} } }
    is!(RenderError: Debug, Display, Error, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn renderer_new(backend: Backend) { let _: Result<Renderer, RenderError> = Renderer::new(backend); }
    fn renderer_name(it: &Renderer) { let _: &str = Renderer::name(it); }
    fn renderer_backend(it: &Renderer) { let _: Backend = Renderer::backend(it); }
    fn renderer_draw_calls(it: &Renderer) { let _: Option<usize> = Renderer::draw_calls(it); }
    fn renderer_render(it: &mut Renderer, list: &flipwire_graph::DrawList, view: &View) { let _: Result<Frame, RenderError> = Renderer::render(it, list, view); }
    is!(Renderer: Debug, Send, Sync);
    fn target_fields(it: Target) { let _: &wgpu::TextureFormat = &it.format; let _: &u32 = &it.samples; let _: &Option<wgpu::TextureFormat> = &it.depth; }
    fn target_new(format: wgpu::TextureFormat) { let _: Target = Target::new(format); }
    is!(Target: Clone, Copy, Debug, Eq, Hash, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn view_fields(it: View) { let _: &[u32; 2] = &it.size; let _: &kurbo::Affine = &it.transform; let _: &flipwire_graph::Color = &it.background; let _: &bool = &it.pixel_art; let _: &bool = &it.smooth_edges; }
    fn view_new(size: [u32; 2]) { let _: View = View::new(size); }
    is!(View: Clone, Copy, Debug, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
}

#[rustfmt::skip]
mod export {
    use flipwire_export::*;
    use super::*;

    fn cost_fields(it: Cost) { let _: &std::time::Duration = &it.wall; let _: &std::time::Duration = &it.sampling; let _: &std::time::Duration = &it.drawing; let _: &usize = &it.most_quads; }
    is!(Cost: Clone, Copy, Debug, Default, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn data_format_variants(it: DataFormat) { match it { DataFormat::Pico8Spline => {} DataFormat::PenBytes(a0) => { let _: flipwire_graph::PenCode = a0; } DataFormat::PenLua(a0) => { let _: flipwire_graph::PenCode = a0; } _ => {} } }
    fn data_format_node_types(it: DataFormat) { let _: &'static [&'static str] = DataFormat::node_types(it); }
    fn data_format_encode(it: DataFormat, compiled: &flipwire_graph::Compiled, id: &str) { let _: Result<Vec<u8>, ExportError> = DataFormat::encode(it, compiled, id); }
    fn data_format_write(it: DataFormat, compiled: &flipwire_graph::Compiled, id: &str, path: &std::path::Path, protected: &[std::path::PathBuf]) { let _: Result<usize, ExportError> = DataFormat::write(it, compiled, id, path, protected); }
    fn data_format_write_over(it: DataFormat, compiled: &flipwire_graph::Compiled, id: &str, path: &std::path::Path, protected: &[std::path::PathBuf], overwrite: &Overwrite) { let _: Result<usize, ExportError> = DataFormat::write_over(it, compiled, id, path, protected, overwrite); }
    is!(DataFormat: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn export_fields(it: Export) { let _: &flipwire_graph::Output = &it.output; let _: &Vec<flipwire_graph::Output> = &it.others; let _: &Option<flipwire_graph::Time> = &it.fps; let _: &f64 = &it.scale; let _: &Part = &it.part; let _: &Option<std::ops::Range<usize>> = &it.frames; let _: &SheetOptions = &it.sheet; let _: &MeshOptions = &it.mesh; let _: &Vec<std::path::PathBuf> = &it.protected; let _: &Overwrite = &it.overwrite; let _: &flipwire_graph::Cancel = &it.cancel; }
    fn export_new(output: flipwire_graph::Output) { let _: Export = Export::new(output); }
    fn export_schedule(it: &Export) { let _: Result<Schedule, ExportError> = Export::schedule(it); }
    fn export_view(it: &Export) { let _: Result<flipwire_gpu::View, ExportError> = Export::view(it); }
    fn export_pack(it: &Export, renderer: &mut flipwire_gpu::Renderer, progress: impl FnMut(usize, usize)) { let _: Result<Sheet, ExportError> = Export::pack(it, renderer, progress); }
    fn export_record(it: &Export, renderer: &mut flipwire_gpu::Renderer, progress: impl FnMut(usize, usize)) { let _: Result<Mesh, ExportError> = Export::record(it, renderer, progress); }
    fn export_write(it: &Export, path: &std::path::Path, format: Format, renderer: &mut flipwire_gpu::Renderer, progress: impl FnMut(usize, usize)) { let _: Result<Report, ExportError> = Export::write(it, path, format, renderer, progress); }
    fn export_rehearse(it: &Export, frames: usize, renderer: &mut flipwire_gpu::Renderer) { let _: Result<Cost, ExportError> = Export::rehearse(it, frames, renderer); }
    fn export_draw(it: &Export, at: flipwire_graph::Time, renderer: &mut flipwire_gpu::Renderer) { let _: Result<flipwire_gpu::Frame, ExportError> = Export::draw(it, at, renderer); }
    fn export_write_still(it: &Export, at: flipwire_graph::Time, path: &std::path::Path, renderer: &mut flipwire_gpu::Renderer) { let _: Result<Report, ExportError> = Export::write_still(it, at, path, renderer); }
    is!(Export: Clone, Debug, Send, Sync);
    fn export_error_variants(it: ExportError) { match it { ExportError::NoPeriod => {} ExportError::LongPeriod(a0) => { let _: flipwire_graph::Time = a0; } ExportError::NoLoop => {} ExportError::NotPositive(a0) => { let _: &'static str = a0; } ExportError::LongFrame(a0) => { let _: flipwire_graph::Time = a0; } ExportError::FrameTooLarge { needed, max_side, .. } => { let _: u32 = needed; let _: u32 = max_side; } ExportError::NoFfmpeg { program, source, .. } => { let _: std::path::PathBuf = program; let _: std::io::Error = source; } ExportError::Ffmpeg(a0) => { let _: String = a0; } ExportError::InClip(a0, a1) => { let _: String = a0; let _: Box<ExportError> = a1; } ExportError::Markers(a0) => { let _: flipwire_graph::MarkerError = a0; } ExportError::Unsuitable(a0) => { let _: String = a0; } ExportError::Protected(a0) => { let _: std::path::PathBuf = a0; } ExportError::Foreign(a0) => { let _: Vec<std::path::PathBuf> = a0; } ExportError::Busy(a0, a1) => { let _: std::path::PathBuf = a0; let _: flipwire_graph::limits::LimitError = a1; } ExportError::Write { path, source, .. } => { let _: std::path::PathBuf = path; let _: std::io::Error = source; } ExportError::Cancelled => {} ExportError::Limit(a0) => { let _: flipwire_graph::limits::LimitError = a0; } ExportError::Time(a0) => { let _: flipwire_graph::TimeError = a0; } ExportError::Node(a0) => { let _: Box<flipwire_graph::Diagnostic> = a0; } ExportError::Sample(a0) => { let _: flipwire_graph::SampleError = a0; } ExportError::Render(a0) => { let _: flipwire_gpu::RenderError = a0; } _ => {} } }
    is!(ExportError: Debug, Display, Error, Send, Sync);
    fn format_variants(it: Format) { match it { Format::Gif => {} Format::Png => {} Format::Apng => {} Format::Webp => {} Format::Mp4 => {} Format::Webm => {} Format::Json => {} Format::Godot => {} Format::Love => {} Format::Mesh => {} Format::Html => {} _ => {} } }
    fn format_of_path(path: &std::path::Path) { let _: Result<Format, ExportError> = Format::of_path(path); }
    fn format_extension(it: Format) { let _: &'static str = Format::extension(it); }
    fn format_is_mesh(it: Format) { let _: bool = Format::is_mesh(it); }
    fn format_is_sheet(it: Format) { let _: bool = Format::is_sheet(it); }
    is!(Format: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn mesh_data(it: &Mesh) { let _: &MeshData = Mesh::data(it); }
    fn mesh_atlas(it: &Mesh) { let _: &Page = Mesh::atlas(it); }
    fn mesh_error_px(it: &Mesh) { let _: f64 = Mesh::error_px(it); }
    fn mesh_notes(it: &Mesh) { let _: &[String] = Mesh::notes(it); }
    is!(Mesh: Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn mesh_data_from_bytes(file: &[u8]) { let _: Result<MeshData, MeshError> = MeshData::from_bytes(file); }
    fn mesh_data_picture(it: &MeshData, clip: &str, seconds: f64, atlas: &flipwire_graph::Bitmap) { let _: Option<flipwire_graph::Picture> = MeshData::picture(it, clip, seconds, atlas); }
    fn mesh_data_slots(it: &MeshData) { let _: Vec<String> = MeshData::slots(it); }
    fn mesh_data_key_count(it: &MeshData) { let _: usize = MeshData::key_count(it); }
    is!(MeshData: Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn mesh_error_variants(it: MeshError) { match it { MeshError::NotAMesh => {} MeshError::Newer(a0) => { let _: u32 = a0; } MeshError::Damaged => {} MeshError::Limit(a0) => { let _: flipwire_graph::limits::LimitError = a0; } _ => {} } }
    is!(MeshError: Clone, Debug, Display, Error, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn mesh_options_fields(it: MeshOptions) { let _: &f64 = &it.tolerance_px; let _: &Vec<Player> = &it.players; }
    is!(MeshOptions: Clone, Debug, Default, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn mesh_report_fields(it: MeshReport) { let _: &f64 = &it.error_px; let _: &usize = &it.data_bytes; }
    is!(MeshReport: Clone, Copy, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn overwrite_variants(it: Overwrite) { match it { Overwrite::Any => {} Overwrite::OwnKindOutside { folder, confirmed } => { let _: std::path::PathBuf = folder; let _: std::collections::BTreeSet<std::path::PathBuf> = confirmed; } _ => {} } }
    is!(Overwrite: Clone, Debug, Default, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn page_size(it: &Page) { let _: [u32; 2] = Page::size(it); }
    fn page_pixels(it: &Page) { let _: &[[u8; 4]] = Page::pixels(it); }
    is!(Page: Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn part_variants(it: Part) { match it { Part::All => {} Part::Loop => {} Part::First(a0) => { let _: flipwire_graph::Time = a0; } _ => {} } }
    is!(Part: Clone, Copy, Debug, Default, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn player_variants(it: Player) { match it { Player::Phaser => {} Player::Pixi => {} Player::Love => {} Player::Godot => {} _ => {} } }
    is!(Player: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn report_fields(it: Report) { let _: &Vec<std::path::PathBuf> = &it.files; let _: &usize = &it.frames; let _: &[u32; 2] = &it.size; let _: &Vec<[u32; 2]> = &it.pages; let _: &Option<MeshReport> = &it.mesh; let _: &Vec<String> = &it.slots; let _: &Vec<String> = &it.notes; }
    is!(Report: Clone, Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn schedule_fields(it: Schedule) { let _: &Vec<Shot> = &it.shots; let _: &Option<Shot> = &it.end_pose; let _: &Option<usize> = &it.loop_start; }
    fn schedule_all_shots(it: &Schedule) { let _: Option<Shot> = Schedule::all_shots(it).next(); }
    is!(Schedule: Clone, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn sheet_pages(it: &Sheet) { let _: &[Page] = Sheet::pages(it); }
    fn sheet_frames(it: &Sheet) { let _: usize = Sheet::frames(it); }
    fn sheet_notes(it: &Sheet) { let _: &[String] = Sheet::notes(it); }
    is!(Sheet: Debug, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn sheet_options_fields(it: SheetOptions) { let _: &bool = &it.grid; let _: &Option<u32> = &it.columns; let _: &bool = &it.untrimmed; let _: &Option<u32> = &it.extrude; let _: &bool = &it.power_of_two; let _: &Option<u32> = &it.max_size; }
    is!(SheetOptions: Clone, Debug, Default, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn shot_fields(it: Shot) { let _: &flipwire_graph::Time = &it.at; let _: &flipwire_graph::Time = &it.duration; }
    is!(Shot: Clone, Copy, Debug, Eq, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
    fn unfinished_fields(it: Unfinished) { let _: &std::path::PathBuf = &it.target; let _: &std::path::PathBuf = &it.note; }
    fn unfinished_in_folder(folder: &std::path::Path) { let _: Vec<Unfinished> = Unfinished::in_folder(folder); }
    is!(Unfinished: Clone, Debug, Display, Eq, Ord, PartialEq, RefUnwindSafe, Send, Sync, UnwindSafe);
}
