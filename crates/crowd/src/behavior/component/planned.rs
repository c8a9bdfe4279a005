//! Components that plan a path share this code, which plans on first use, replans, and waits when there is no route.

use crate::agents::{Hindrance, Intent, Key};
use crate::behavior::machine::RETRY_PERIOD;
use crate::behavior::{Agent, Steering};
use crate::routing::Attempt;
use throng_core::geom::Shape;

pub(crate) trait Planner {
    type Path: Clone + Send + Sync + 'static;

    fn key(&self) -> Key;

    fn plan(&self, agent: Agent, goal: Shape) -> Result<Self::Path, Hindrance>;

    /// Returns the preferred velocity along a path, or `None` to ask for a new plan.
    fn follow(&self, path: &mut Self::Path, agent: Agent, goal: Shape) -> Option<Intent>;

    fn steer_along(&self, steering: &mut Steering) -> Intent {
        let agent = steering.agent;
        let clock = steering.agent.world.clock;
        let Some(goal) = agent.goal() else { return Intent::default() };
        let intent = match steering.memory.get_mut::<Attempt<Self::Path>>(self.key()) {
            Some(Ok(path)) => self.follow(path, agent, goal),
            Some(Err((hindrance, tick))) => (clock.since(*tick) < RETRY_PERIOD).then(|| Intent::waiting(*hindrance)),
            None => None,
        };
        intent.unwrap_or_else(|| {
            let followed = |mut path| Some((self.follow(&mut path, agent, goal)?, path));
            let (intent, attempt) =
                match self.plan(agent, goal).and_then(|path| followed(path).ok_or(Hindrance::NoRoute)) {
                    Ok((intent, path)) => (intent, Ok(path)),
                    Err(hindrance) => (Intent::waiting(hindrance), Err((hindrance, clock.tick))),
                };
            steering.memory.set::<Attempt<Self::Path>>(self.key(), attempt);
            intent
        })
    }

    fn path<'a>(&self, steering: &'a Steering) -> Option<&'a Self::Path> {
        steering.memory.get::<Attempt<Self::Path>>(self.key())?.as_ref().ok()
    }
}
