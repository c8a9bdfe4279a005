//! This facility sends each assistant to one person who needs help, and makes a party of the two when they meet.

use super::{Facility, Outlook, WaitReason};
use crate::agents::{Aim, Hindrance, Intent, Memory};
use crate::behavior::{Agent, InState, World};
use crate::site::Escort;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;

/// The two have met when no more than this many metres lie between their bodies.
const MET: f64 = 0.5;
/// A wheelchair is pushed at up to this many metres per second.
const PUSHED_SPEED: f32 = 1.3;

/// The escorts keep no state of their own, since conditions read it from the world.
#[derive(Clone)]
pub(super) struct Escorts;

/// Gives each new assistant the nearest person of its population who has none. One whom no flight leads to counts as far.
fn assign(world: &mut World) {
    let is_new = |agent: &Agent| agent.habits().assistance.is_some() && !world.escorts.contains_key(&agent.id());
    let lacks_chair = |agent: Agent| agent.habits().assistance.as_ref().is_some_and(|it| !it.has_chair);
    let mut assistants: Vec<_> =
        world.everyone().filter(is_new).map(|agent| (lacks_chair(agent), agent.id())).collect();
    // Those with an evacuation chair choose first, since they can bring anyone out.
    assistants.sort_unstable();
    for (_, id) in assistants {
        let Some((assistant, assistance)) = world.find(id).and_then(|it| Some((it, it.habits().assistance.as_ref()?)))
        else {
            continue;
        };
        let needs_help = |other: &Agent| {
            let is_free =
                other.habits().assistance.is_none() && !world.escorts.contains_key(&other.id()) && !other.is_passive();
            is_free && assistance.profiles.contains(&other.params().profile) && !other.state().is_final
        };
        let site = std::sync::Arc::clone(&world.site);
        let distance = site.layers.distances_from(assistant.spot());
        let partner = world
            .everyone()
            .filter(needs_help)
            .min_by_key(|other| distance(other.spot()).unwrap_or(f64::MAX).to_bits())
            .map(Agent::id);
        let escort = Escort {
            partner,
            is_assistant: true,
            ready_at: partner.is_none().then_some(f64::MIN),
            has_chair: assistance.has_chair,
        };
        world.escorts.insert(id, escort);
        world.escorts.extend(partner.map(|other| (other, Escort { partner: Some(id), is_assistant: false, ..escort })));
    }
}

/// Makes a party of an assistant and the person that it has reached.
fn meet(world: &mut World, [assistant, helped]: [AgentId; 2]) -> Option<()> {
    let [own, other] = [world.find(assistant)?, world.find(helped)?];
    let assistance = own.habits().assistance.as_ref()?;
    let ready_at = Some(world.clock.now() + assistance.seconds);
    let pushed = other.habits().mobility.has_wheels.then(|| own.params().pref_speed.min(PUSHED_SPEED));
    let slot = other.slot;
    if let Some(speed) = pushed {
        world.agents.params_mut(slot).pref_speed = speed;
    }
    let party = world.parties.of(helped).unwrap_or(helped);
    for id in [helped, assistant] {
        world.parties.join(id, party);
        world.escorts.entry(id).and_modify(|escort| escort.ready_at = ready_at);
    }
    Some(())
}

impl Facility for Escorts {
    fn before_thinking(&mut self, world: &mut World, intents: &[Intent], _: &[Memory]) {
        let is_fetching = |(_, escort): &(&AgentId, &Escort)| escort.ready_at.is_none();
        for (id, escort) in
            world.escorts.iter().filter(is_fetching).map(|(&id, &escort)| (id, escort)).collect::<Vec<_>>()
        {
            let Some(agent) = world.find(id) else { continue };
            let partner = escort.partner.and_then(|partner| world.find(partner));
            let fails = |assistant: Agent| {
                world.incapacitated.contains(&assistant.id())
                    || intents[assistant.slot].hindrance == Some(Hindrance::NoRoute)
            };
            match (partner, escort.is_assistant) {
                (Some(other), false) if !fails(other) => {}
                (_, false) => _ = world.escorts.remove(&id),
                (Some(other), true) if !fails(agent) && !world.incapacitated.contains(&other.id()) => {
                    let between = Segment::new(agent.position(), other.position());
                    let is_near =
                        agent.layer() == other.layer() && between.length() < agent.radius() + other.radius() + MET;
                    let has_met = is_near && !agent.is_premoving() && !agent.is_walled_off(between);
                    let ids = [id, other.id()];
                    let slot = agent.slot;
                    let layer = other.layer();
                    // Only a state without a goal of its own leads to the person.
                    if let state @ crate::agents::BehaviorState { aim: Aim::Spot(_), .. } =
                        &mut world.agents.behavior_states[slot]
                    {
                        state.aim = Aim::Spot(between.end);
                        state.layer = layer;
                    }
                    has_met.then(|| meet(world, ids));
                }
                (_, true) => {
                    let ready_at = Some(world.clock.now());
                    world.escorts.insert(id, Escort { partner: None, ready_at, ..escort });
                    escort.partner.map(|partner| world.escorts.remove(&partner));
                }
            }
        }
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        if agent.awaits_escort() { Intent::default() } else { intent }
    }

    fn after_arrivals(&mut self, world: &mut World) {
        assign(world);
    }

    fn wait_reason(&self, agent: Agent, _: Intent, _: bool) -> Option<WaitReason> {
        agent.awaits_escort().then_some(WaitReason::Assistant)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        agent.awaits_escort().then_some(Outlook::Undecided)
    }

    fn describe(&self, agent: Agent) -> Option<String> {
        let escort =
            agent.world.escorts.get(&agent.id()).filter(|escort| !escort.is_ready_by(agent.world.clock.now()))?;
        let partner = escort.partner?;
        Some(match (escort.ready_at, escort.is_assistant) {
            (Some(time), _) => format!(
                "Getting ready to leave with agent {partner}, for {:.0} s more.",
                time - agent.world.clock.now()
            ),
            (None, true) => format!("Fetching agent {partner}."),
            (None, false) => format!("Waiting to be fetched by agent {partner}."),
        })
    }
}
