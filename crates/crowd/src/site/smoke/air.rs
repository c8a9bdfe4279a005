//! This module says what smoke and gases do to a person. `docs/smoke.md` gives the sources.

use throng_core::input::choices;
use throng_core::sim::Hazard;

choices! {
    /// A law says how smoke slows people.
    pub(crate) enum SpeedInSmoke {
        FrantzichNilsson = "frantzich_nilsson",
        Fridolf = "fridolf",
    }
}

/// The air has a value for each [`Hazard`], in that hazard's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Air(pub [f64; 4]);

impl Air {
    pub const CLEAN: Self = Self([0.0, 0.0, 0.0, 20.9]);

    pub fn extinction(self) -> f64 {
        self.0[Hazard::Extinction as usize]
    }

    /// Takes a value for one hazard if it is worse than the present one.
    pub fn worsen(&mut self, hazard: Hazard, value: f64) {
        let own = &mut self.0[hazard as usize];
        *own = if hazard == Hazard::Oxygen { own.min(value) } else { own.max(value) };
    }

    /// Returns the fractional effective dose that a second in this air adds, by Purser's equations as FDS has them.
    pub fn dose_rate(self) -> f64 {
        let [_, monoxide, dioxide, oxygen] = self.0;
        let breathing = if dioxide > 0.0 { libm::exp(0.1903 * dioxide + 2.0004) / 7.1 } else { 1.0 };
        let poisoning = if monoxide > 0.0 { 2.764e-5 * libm::pow(monoxide, 1.036) * breathing } else { 0.0 };
        let hypoxia = if oxygen < 20.0 { libm::exp(0.54 * (20.9 - oxygen) - 8.13) } else { 0.0 };
        (poisoning + hypoxia) / 60.0
    }
}

impl SpeedInSmoke {
    /// Returns the share of a person's speed in clear air that is left at this extinction coefficient.
    pub fn share(self, clear_speed: f64, extinction: f64) -> f64 {
        match self {
            _ if extinction <= 0.0 || clear_speed <= 0.0 => 1.0,
            Self::FrantzichNilsson => (1.0 - 0.057 * extinction / 0.706).max(0.1),
            Self::Fridolf => ((clear_speed - 0.34 * (3.0 - 2.0 / extinction)).max(0.2) / clear_speed).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_laws_give_their_published_speeds() {
        assert!((1.25 * SpeedInSmoke::FrantzichNilsson.share(1.25, 1.0) - 1.149).abs() < 1e-3);
        assert!((1.25 * SpeedInSmoke::Fridolf.share(1.25, 1.0) - 0.91).abs() < 1e-9);
        assert_eq!(SpeedInSmoke::Fridolf.share(1.25, 0.5), 1.0);
        assert_eq!(SpeedInSmoke::FrantzichNilsson.share(1.25, 50.0), 0.1);
    }

    #[test]
    fn the_dose_reaches_one_at_the_calculated_times() {
        assert!((Air([0.0, 1000.0, 2.0, 15.0]).dose_rate().recip() - 982.0).abs() < 1.0);
        assert!((Air([0.0, 5000.0, 2.0, 18.0]).dose_rate().recip() - 208.7).abs() < 0.1);
        assert_eq!(Air::CLEAN.dose_rate(), 0.0);
    }
}
