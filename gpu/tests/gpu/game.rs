//! The hero of the example game, played by keys.

#[path = "../../examples/game/hero.rs"]
mod hero;

use std::path::Path;

use flipwire_graph::{Compiler, Document, DrawList, Folder};

use self::hero::{FLOORS, Hero, Keys};

struct Player {
    hero: Hero,
    keys: Keys,
    fps: f64,
}

impl Player {
    fn at(fps: f64) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/hero");
        let document = Document::open(&folder.join("hero.flipwire")).unwrap();
        let hero = Hero::new(&Compiler::new(Folder::new(folder)).compile(&document)).unwrap();
        Self { hero, keys: Keys::default(), fps }
    }

    /// Returns the states that showed, in order.
    fn plays(&mut self, seconds: f64) -> Vec<String> {
        let mut states = Vec::new();
        for _ in 0..(seconds * self.fps).round() as u32 {
            self.hero.update(&mut self.keys, 1.0 / self.fps).unwrap();
            states.push(self.hero.animation.state("body").unwrap().unwrap().to_owned());
        }
        states.dedup();
        states
    }

    fn faces_left(&mut self) -> bool {
        let mut list = DrawList::default();
        list.fill(&self.hero.picture().unwrap()).unwrap();
        let corners = list.quads()[0].corners;
        corners[0].x > corners[1].x
    }
}

#[test]
fn keys_take_the_hero_up_onto_a_ledge_and_off_it_at_any_frame_rate() {
    for fps in [30.0, 144.0] {
        let mut player = Player::at(fps);
        assert_eq!(player.plays(0.2), ["idle"]);
        player.keys.right = true;
        assert_eq!(player.plays(0.6), ["run"]);
        assert_eq!(player.hero.footprints.len(), 3);
        assert!(!player.faces_left());

        player.keys = Keys { jump: true, ..Keys::default() };
        assert_eq!(player.plays(1.0), ["jump", "fall", "land", "idle"]);
        assert_eq!(player.hero.feet.y, FLOORS[1].y0);

        player.keys.left = true;
        assert_eq!(player.plays(0.9), ["run", "fall", "land", "run"]);
        player.keys.left = false;
        assert_eq!(player.plays(0.2), ["idle"]);
        assert_eq!(player.hero.feet.y, FLOORS[0].y0);
        assert!(player.faces_left());
    }
}

#[test]
fn a_jump_counts_if_it_is_pressed_just_before_landing_and_not_sooner() {
    for (wait, after) in [(0.55, ["fall", "jump"].as_slice()), (0.4, &["fall", "land"])] {
        let mut player = Player::at(60.0);
        player.keys.jump = true;
        player.plays(wait);
        player.keys.jump = true;
        assert_eq!(player.plays(0.7 - wait), after);
    }
}
