//! Estimates the median and the 95th percentile of evacuation times, and tests whether they have converged.

/// Convergence is judged from this many runs on, as IMO's MSC.1/Circ.1533 asks.
pub(super) const LEAST_RUNS: usize = 50;
/// The running percentile must have been steady over this many runs.
pub(super) const WINDOW: usize = 25;

/// Returns a run's evacuation time from its summary. It is infinite if the run did not clear.
pub(super) fn time_of(summary: &serde_json::Value) -> f64 {
    summary["clearance_time"].as_f64().unwrap_or(f64::INFINITY)
}

/// Returns the median and the 95th percentile of the first time, of the first two, and so on.
/// The percentile is the least time that exceeds 95% of them, so it is the longest of up to 20.
pub(super) fn running(times: impl Iterator<Item = f64>) -> Vec<[f64; 2]> {
    let mut sorted: Vec<f64> = Vec::new();
    let add = |time: f64| {
        sorted.insert(sorted.partition_point(|&other| other < time), time);
        let count = sorted.len();
        [(sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0, sorted[count * 95 / 100]]
    };
    times.map(add).collect()
}

/// Returns the range of the running percentile over the last runs as a share of its value, if there are enough runs.
pub(super) fn drift(running: &[[f64; 2]]) -> Option<f64> {
    let recent = running.last_chunk::<WINDOW>().filter(|_| running.len() >= LEAST_RUNS)?.map(|it| it[1]);
    let [low, high] = [f64::min, f64::max].map(|pick| recent.into_iter().fold(recent[0], pick));
    high.is_finite().then(|| (high - low) / recent[WINDOW - 1].max(1e-9))
}

#[test]
fn the_percentile_is_read_as_imo_reads_it() {
    let rising = running((1..=500).map(f64::from));
    assert_eq!([rising[499], rising[2]], [[250.5, 476.0], [2.0, 3.0]]);
    assert_eq!([drift(&rising[..49]), drift(&rising)], [None, Some(23.0 / 476.0)]);
    assert_eq!(running([1.0, f64::INFINITY, 2.0].into_iter())[2], [2.0, f64::INFINITY]);
}
