//! Lists the ready-made populations. `docs/buildings.md` gives their sources.

use super::element::Element;
use throng_core::input::choices;

choices! {
    pub(super) enum Population {
        Public = "public",
        Office = "office",
        Passengers = "imo_passengers",
        Crew = "imo_crew",
        ReducedMobility = "reduced_mobility",
        Wheelchair = "wheelchair",
    }
}

/// IMO's ten groups alternate women and men: under 30, 30 to 50, over 50, and over 50 with two grades of impairment.
/// Each has its share of the passengers in percent, and its mean speeds on the level, down and up, in metres per second.
const IMO: [[f64; 4]; 10] = [
    [7.0, 1.24, 0.75, 0.63],
    [7.0, 1.48, 1.01, 0.67],
    [7.0, 0.95, 0.65, 0.59],
    [7.0, 1.295, 0.855, 0.63],
    [16.0, 0.75, 0.60, 0.49],
    [16.0, 1.12, 0.67, 0.51],
    [10.0, 0.57, 0.45, 0.37],
    [10.0, 0.85, 0.51, 0.39],
    [10.0, 0.49, 0.39, 0.31],
    [10.0, 0.73, 0.44, 0.33],
];
/// IMO's speeds are uniform within this share of their mean.
const IMO_SPREAD: f64 = 0.25;

/// A wheelchair that is propelled by hand has this mean speed, in metres per second, and this radius, in metres.
const WHEELCHAIR_SPEED: f64 = 0.69;
const WHEELCHAIR_RADIUS: f64 = 0.38;

/// A group is a part of a population. Its profile has yet to get its name and the `Common` that holds its speed.
pub(super) struct Group {
    pub weight: f64,
    pub profile: Element,
    pub speed: Element,
}

impl Population {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Public, Self::Office, Self::Passengers, Self::Crew, Self::ReducedMobility, Self::Wheelchair]
            .into_iter()
            .find(|it| it.name() == name)
    }

    /// Returns the `Common` of the population's profiles, which has yet to get its speed.
    pub fn common(self) -> Element {
        let common = Element::new("Common").with("class", self as u32);
        if self == Self::Wheelchair { common.number("r", WHEELCHAIR_RADIUS) } else { common }
    }

    pub fn groups(self) -> Vec<Group> {
        let profile = || Element::new("AgentProfile").with("population", self.name());
        let speed = |law: &str| Element::new("Property").with("name", "pref_speed").with("dist", law);
        let normal = |mean| {
            vec![Group {
                weight: 1.0,
                profile: profile(),
                speed: speed("n").number("mean", mean).number("stddev", 0.2),
            }]
        };
        let imo = |&[weight, level, down, up]: &[f64; 4]| Group {
            weight,
            profile: profile().number("stairs_down", down / level).number("stairs_up", up / level),
            speed: speed("u").number("min", level * (1.0 - IMO_SPREAD)).number("max", level * (1.0 + IMO_SPREAD)),
        };
        match self {
            Self::Public => normal(1.34),
            Self::Office => normal(1.19),
            Self::Passengers => IMO.iter().map(imo).collect(),
            Self::Crew => IMO[..2].iter().map(imo).collect(),
            Self::Wheelchair => vec![Group {
                weight: 1.0,
                profile: profile().with("wheelchair", 1),
                speed: speed("u")
                    .number("min", WHEELCHAIR_SPEED * (1.0 - IMO_SPREAD))
                    .number("max", WHEELCHAIR_SPEED * (1.0 + IMO_SPREAD)),
            }],
            Self::ReducedMobility => IMO[6..].iter().map(imo).collect(),
        }
    }
}
