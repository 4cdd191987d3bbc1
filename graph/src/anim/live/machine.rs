//! A state machine. It looks at its transitions only when something happens, so no frame rate can matter.

use std::sync::{Arc, OnceLock};

use super::{
    CellId, Comparison, Control, ControlKind, Cues, MARGIN_SECONDS, MarkerSenders, SAME_SECONDS, Sources,
    moment::Held, sources::Source, timetable::Timetable,
};
use crate::{
    Anim, Animatable, Curve, Instant, Length, MarkerError, SampleError, Sampler, Time, TimeError,
    anim::{Code, Kind, Operation, Part, Parts, mixing_of},
    label::Label,
    limits::{self, LimitError},
};

/// A fade that lies under this many later ones is dropped.
const MAX_FADES: usize = 64;
/// A cut that is this near has been passed, however much a clip inside the state is sped up.
const ROUNDING_SECONDS: f64 = 1e-12;

pub(crate) struct Machine {
    pub(crate) id: CellId,
    /// Of its `states` node, unless a script made it.
    pub(crate) label: OnceLock<Label>,
    pub(crate) states: Vec<MachineState>,
    pub(crate) start: usize,
    pub(crate) rules: Vec<Rule>,
    /// Those that its conditions and speeds name. They refer to one by its place here.
    pub(crate) controls: Vec<Arc<Control>>,
}

pub(crate) struct MachineState {
    pub(crate) name: Arc<str>,
    pub(crate) length: Length,
    pub(crate) speed: Option<usize>,
    pub(crate) cues: Cues,
    /// Where its clip changes, if that does so only in steps.
    cuts: Option<Timetable<()>>,
}

impl MachineState {
    pub(crate) fn new<T: Animatable>(
        name: &str,
        clip: &Anim<T>,
        speed: Option<usize>,
    ) -> Result<Self, MarkerError> {
        let cuts = |end: Time| {
            let cuts = clip.cuts(Time::ZERO, end).ok_or(TimeError::Endless)?;
            Ok::<_, TimeError>(cuts.into_iter().chain([end]).map(|cut| (cut.seconds(), ())).collect())
        };
        let cuts = match clip.node.depends.on_time {
            true => Timetable::new(clip.length(), cuts),
            false => Timetable::new(Length::STILL, |_| Ok(Vec::new())),
        };
        Ok(Self {
            name: name.into(),
            length: clip.length(),
            speed,
            cues: Cues::of(clip)?,
            cuts: cuts.ok().flatten(),
        })
    }
}

/// A transition.
pub(crate) struct Rule {
    /// `None` is any state.
    pub(crate) from: Option<usize>,
    pub(crate) to: usize,
    pub(crate) terms: Vec<(usize, Comparison, f64)>,
    pub(crate) at_end: bool,
    pub(crate) restart: bool,
    pub(crate) fade_seconds: f64,
    pub(crate) curve: Curve,
}

/// What one instance of a machine remembers.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) current: Layer,
    /// What still shows through the current state's fade, oldest first.
    fading: Vec<Layer>,
    /// For each control, how many of its firings have been used.
    spent: Vec<f64>,
    /// When the current clip next ends or comes round, if anything could come of that.
    pub(super) next_end: f64,
    /// The whole second in which a clip last ended, and how often one has in that.
    ends_in_second: (f64, u32),
}

/// A state that shows, with its own clock and the fade that brought it in.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub(super) state: usize,
    /// At the instant `since`, its clock read `reading`.
    since: f64,
    reading: f64,
    rate: f64,
    entered_at: f64,
    /// The rule whose fade that is.
    fade: Option<usize>,
}

/// The controls as one machine sees them.
#[derive(Clone, Copy)]
pub(super) struct HeldControls<'a> {
    pub(super) held: &'a [Held],
    pub(super) places: &'a [usize],
}

impl HeldControls<'_> {
    fn get(&self, control: usize) -> &Held {
        &self.held[self.places[control]]
    }
}

impl Layer {
    fn entering(state: usize, now: f64, fade: Option<usize>) -> Self {
        Self { state, since: now, reading: 0.0, rate: 1.0, entered_at: now, fade }
    }

    #[inline]
    pub(super) fn clock(&self, now: f64) -> f64 {
        self.reading + self.rate * (now - self.since).max(0.0)
    }

    /// The instant at which its clock reads this.
    pub(super) fn when(&self, reading: f64) -> f64 {
        if reading > self.reading { self.since + (reading - self.reading) / self.rate } else { self.since }
    }

    /// How far its clock may be off a boundary and still be on it.
    fn tolerance(&self, now: f64) -> f64 {
        (SAME_SECONDS + 4.0 * f64::EPSILON * now) * self.rate.max(1.0)
    }
}

impl Run {
    pub(super) fn new(machine: &Machine) -> Self {
        Self {
            current: Layer::entering(machine.start, 0.0, None),
            fading: Vec::new(),
            spent: vec![0.0; machine.controls.len()],
            next_end: f64::INFINITY,
            ends_in_second: (0.0, 0),
        }
    }

    /// Counts an end of the current clip, and refuses a machine that only races from one to the next.
    pub(super) fn count_end(&mut self) -> Result<(), LimitError> {
        let (second, count) = self.ends_in_second;
        let now = self.next_end.floor();
        self.ends_in_second = (now, if now == second { count + 1 } else { 1 });
        limits::STATE_CHANGES.check(self.ends_in_second.1)
    }

    fn layer(&self, index: usize) -> Layer {
        self.fading.get(index).copied().unwrap_or(self.current)
    }
}

impl Machine {
    /// Takes transitions until none holds, and returns those that it took.
    pub(super) fn look(
        &self,
        run: &mut Run,
        controls: HeldControls<'_>,
        now: f64,
        is_first: bool,
    ) -> Vec<usize> {
        let mut taken = Vec::<usize>::new();
        let mut layer = run.current;
        loop {
            let is_at_end = self.is_at_end(&layer, now);
            let was_entered = |state| {
                (is_first && state == self.start) || taken.iter().any(|rule| self.rules[*rule].to == state)
            };
            let is_taken = |rule: &Rule| {
                (is_at_end || !rule.at_end)
                    && self.is_open(rule, layer.state, run, controls, now)
                    && !was_entered(rule.to)
            };
            let Some(index) = self.rules.iter().position(is_taken) else { break };
            let rule = &self.rules[index];
            for (control, ..) in &rule.terms {
                run.spent[*control] = controls.get(*control).value.number();
            }
            layer = Layer::entering(
                rule.to,
                now,
                (rule.fade_seconds > 0.0 && now > SAME_SECONDS).then_some(index),
            );
            taken.push(index);
        }
        if !taken.is_empty() {
            self.enter(run, layer, now);
        }
        self.follow_speeds(run, controls, now);
        let could_leave = self.rules.iter().any(|rule| self.is_open(rule, layer.state, run, controls, now));
        run.next_end = if could_leave { self.next_end(&run.current, now) } else { f64::INFINITY };
        taken
    }

    /// Whether a rule could be taken from `state`, were its clip at its end.
    fn is_open(&self, rule: &Rule, state: usize, run: &Run, controls: HeldControls<'_>, now: f64) -> bool {
        let holds = |&(control, comparison, number): &(usize, Comparison, f64)| {
            let held = controls.get(control);
            let declared = &self.controls[control];
            match declared.kind {
                ControlKind::Trigger => {
                    held.value.number() > run.spent[control]
                        && now <= held.fired_at + declared.buffer_seconds + SAME_SECONDS
                }
                _ => comparison.passes(held.value.number(), number),
            }
        };
        rule.from.is_none_or(|from| from == state)
            && (rule.to != state || rule.restart)
            && rule.terms.iter().all(holds)
    }

    fn enter(&self, run: &mut Run, layer: Layer, now: f64) {
        if layer.fade.is_some() {
            let hidden = self.deepest_shown(run, now).max((run.fading.len() + 1).saturating_sub(MAX_FADES));
            run.fading.push(run.current);
            run.fading.drain(..hidden);
        } else {
            run.fading.clear();
        }
        run.current = layer;
    }

    fn follow_speeds(&self, run: &mut Run, controls: HeldControls<'_>, now: f64) {
        for layer in run.fading.iter_mut().chain([&mut run.current]) {
            let Some(speed) = self.states[layer.state].speed else { continue };
            let rate = controls.get(speed).value.number().max(0.0);
            if rate != layer.rate {
                *layer = Layer { since: now, reading: layer.clock(now), rate, ..*layer };
            }
        }
    }

    fn is_at_end(&self, layer: &Layer, now: f64) -> bool {
        let clock = layer.clock(now);
        match self.states[layer.state].length {
            Length::Finite(end) => clock >= end.seconds() - layer.tolerance(now),
            Length::Endless(None) => false,
            Length::Endless(Some(cycle)) => {
                let [intro, period] = [cycle.intro, cycle.period].map(|time| time.seconds());
                let round = ((clock - intro) / period).round().max(1.0);
                (clock - intro - round * period).abs() <= layer.tolerance(now)
            }
        }
    }

    fn next_end(&self, layer: &Layer, now: f64) -> f64 {
        let clock = layer.clock(now) + layer.tolerance(now);
        let end = match self.states[layer.state].length {
            Length::Finite(end) => Some(end.seconds()).filter(|end| *end > clock),
            Length::Endless(cycle) => cycle.map(|cycle| {
                let [intro, period] = [cycle.intro, cycle.period].map(|time| time.seconds());
                intro + (((clock - intro) / period).floor() + 1.0).max(1.0) * period
            }),
        };
        end.filter(|_| layer.rate > 0.0).map_or(f64::INFINITY, |end| layer.when(end))
    }

    /// The index of the last layer that has faded in whole, and so hides those before it.
    #[inline]
    fn deepest_shown(&self, run: &Run, now: f64) -> usize {
        (1..=run.fading.len()).rfind(|index| self.weight(&run.layer(*index), now).is_none()).unwrap_or(0)
    }

    /// `None` once its fade is over.
    fn weight(&self, layer: &Layer, now: f64) -> Option<f64> {
        let rule = &self.rules[layer.fade?];
        let elapsed = (now - layer.entered_at).max(0.0);
        (elapsed < rule.fade_seconds - SAME_SECONDS).then(|| rule.curve.at(elapsed / rule.fade_seconds))
    }

    /// What shows, and the current state's index. There is a clip for each state.
    pub(crate) fn clips<T: Animatable>(
        self,
        clips: &[Anim<T>],
        fade: fn(T, T, f64) -> T,
    ) -> (Anim<T>, Anim<f64>) {
        let machine = Arc::new(self);
        let sources = Sources::new(Source::Machine(machine.clone()), []);
        let has_cues = machine.states.iter().any(|state| state.cues.exist());
        let senders = if has_cues { MarkerSenders::of(machine.id) } else { MarkerSenders::default() };

        let mut parts = Parts::default();
        parts.draw_on(&sources);
        let own = machine.clone();
        let index = Anim::sampling(Length::Endless(None), parts, move |_, sampler| {
            Ok(sampler.moment()?.run_of(&own)?.current.state as f64)
        });

        let mut parts = Parts::default();
        parts.draw_on(&sources);
        let state = Operation::from(Kind::Machine(machine.clone()));
        let inputs =
            [state.clone()].into_iter().chain(clips.iter().map(|clip| Kind::OwnClock(clip.into()).into()));
        let operation = Operation::new(Code::Show, inputs, [mixing_of::<T>()]).untimed();
        let clips: Vec<Part<T>> = clips.iter().map(|clip| parts.add(clip)).collect();
        let shown = Anim::with_senders(senders, parts, move |sampler| machine.show(&clips, fade, sampler));
        (shown.played_as(|| operation), index.played_as(|| state))
    }

    #[inline]
    fn show<T: Animatable>(
        &self,
        clips: &[Part<T>],
        fade: fn(T, T, f64) -> T,
        sampler: &mut Sampler,
    ) -> Result<T, SampleError> {
        let moment = sampler.moment()?;
        let now = moment.seconds();
        let run = moment.run_of(self)?;
        let deepest = self.deepest_shown(run, now);
        let current = run.fading.len();
        let layer = run.layer(deepest);
        let cuts = self.states[layer.state].cuts.as_ref().filter(|_| deepest == current);
        let next_cut = cuts.map(|cuts| cuts.next_after(layer.clock(now) + ROUNDING_SECONDS) - MARGIN_SECONDS);
        sampler.holds_until = sampler.holds_until.min(next_cut.map_or(now, |cut| layer.when(cut)));
        let mut shown = clips[layer.state].evaluate(Instant::at(layer.clock(now)), sampler)?;
        for index in deepest + 1..=current {
            let layer = sampler.moment()?.run_of(self)?.layer(index);
            let new = clips[layer.state].evaluate(Instant::at(layer.clock(now)), sampler)?;
            shown = fade(shown, new, self.weight(&layer, now).unwrap_or(1.0));
        }
        Ok(shown)
    }
}
