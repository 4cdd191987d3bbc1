//! A platformer's hero. The game moves it, and tells its animation what is happening. Which clip that calls for is the
//! project's business.

use std::error::Error;

use flipwire_graph::{
    Compiled, Instance, Picture,
    kurbo::{Affine, Point, Rect, Vec2},
};

/// What can be stood on, in the project's pixels. The first is the ground.
pub(crate) const FLOORS: [Rect; 3] = [
    Rect::new(0.0, 74.0, 176.0, 99.0),
    Rect::new(60.0, 52.0, 96.0, 62.0),
    Rect::new(112.0, 34.0, 148.0, 44.0),
];
const RUN_SPEED: f64 = 80.0;
const JUMP_SPEED: f64 = 210.0;
const GRAVITY: f64 = 700.0;
const HALF_WIDTH: f64 = 4.0;

#[derive(Default)]
pub(crate) struct Keys {
    pub(crate) left: bool,
    pub(crate) right: bool,
    /// Whether it was pressed since the last update.
    pub(crate) jump: bool,
}

pub(crate) struct Hero {
    pub(crate) animation: Instance,
    pub(crate) feet: Point,
    /// The last few, oldest first.
    pub(crate) footprints: Vec<Point>,
    velocity: Vec2,
}

impl Hero {
    pub(crate) fn new(project: &Compiled) -> Result<Self, Box<dyn Error>> {
        let feet = Point::new(30.0, FLOORS[0].y0);
        Ok(Self { animation: project.instance(None)?, feet, footprints: Vec::new(), velocity: Vec2::ZERO })
    }

    pub(crate) fn update(&mut self, keys: &mut Keys, seconds: f64) -> Result<(), Box<dyn Error>> {
        let speed = f64::from(keys.right) - f64::from(keys.left);
        self.velocity.x = speed * RUN_SPEED;
        let is_grounded = self.move_on(seconds);

        self.animation.set("speed", speed)?;
        self.animation.set("grounded", is_grounded)?;
        self.animation.set("falling", self.velocity.y > 0.0)?;
        if std::mem::take(&mut keys.jump) {
            // The trigger has a buffer, so a press just before landing still counts.
            self.animation.fire("jump")?;
        }
        self.animation.advance(seconds)?;

        for marker in self.animation.markers() {
            match &*marker.name {
                "leap" => self.velocity.y = -JUMP_SPEED,
                "step" | "thud" => self.footprints.push(self.feet),
                _ => {}
            }
        }
        self.footprints.drain(..self.footprints.len().saturating_sub(6));
        Ok(())
    }

    pub(crate) fn picture(&mut self) -> Result<Picture, Box<dyn Error>> {
        Ok(self.animation.picture()?.transformed(Affine::translate(self.feet.to_vec2())))
    }

    /// Returns whether it ends on a floor. It can jump up through one.
    fn move_on(&mut self, seconds: f64) -> bool {
        let before = self.feet;
        self.feet += (self.velocity + Vec2::new(0.0, GRAVITY * seconds / 2.0)) * seconds;
        self.feet.x = self.feet.x.clamp(HALF_WIDTH, FLOORS[0].x1 - HALF_WIDTH);
        self.velocity.y += GRAVITY * seconds;
        let floor = FLOORS.iter().find(|floor| {
            (floor.x0 - HALF_WIDTH..floor.x1 + HALF_WIDTH).contains(&self.feet.x)
                && (before.y..=self.feet.y).contains(&floor.y0)
        });
        if let Some(floor) = floor {
            self.feet.y = floor.y0;
            self.velocity.y = 0.0;
        }
        floor.is_some()
    }
}
