//! Minimises a sum of squares under bounds, where each term and bound involves three unknowns in a row.
//!
//! The method is a primal-dual interior point method. Its matrices have five diagonals, so an iteration takes linear time.

/// The search ends when the bounds hold, and optimality is met, to within this.
const TOLERANCE: f64 = 1e-7;
const MOST_ITERATIONS: usize = 80;
/// Each iteration aims to cut the duality gap to this share.
const CENTRING: f64 = 0.1;

/// A row is a weighted sum of the three unknowns from index `first` on, less a constant.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub first: usize,
    pub weights: [f64; 3],
    pub constant: f64,
}

impl Row {
    fn sum(&self, values: &[f64]) -> f64 {
        self.weights.iter().zip(&values[self.first..]).map(|(weight, value)| weight * value).sum()
    }

    pub fn value(&self, unknowns: &[f64]) -> f64 {
        self.sum(unknowns) - self.constant
    }

    pub fn less(self, constant: f64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { weights: self.weights.map(|weight| weight * factor), constant: self.constant * factor, ..self }
    }
}

/// The squares of the `terms` are minimised while no value of the `bounds` is above 0.
#[derive(Default)]
pub(crate) struct Program {
    pub terms: Vec<Row>,
    pub bounds: Vec<Row>,
}

/// This is a symmetric system of equations. Each row of the matrix holds its diagonal entry and the two to the right.
struct System {
    matrix: Vec<[f64; 3]>,
    right: Vec<f64>,
}

impl System {
    fn add(&mut self, row: &Row, curvature: f64, slope: f64) {
        for (own, weight) in row.weights.iter().enumerate().take(self.right.len() - row.first) {
            self.right[row.first + own] -= weight * slope;
            for (entry, other) in self.matrix[row.first + own].iter_mut().zip(&row.weights[own..]) {
                *entry += curvature * weight * other;
            }
        }
    }

    /// Solves for all unknowns but the two at each end, which get 0.
    fn solve(self) -> Vec<f64> {
        let Self { mut matrix, mut right } = self;
        let free = 2..right.len() - 2;
        for index in free.clone() {
            let [pivot, near, far] = matrix[index];
            matrix[index + 1][0] -= near * near / pivot;
            matrix[index + 1][1] -= near * far / pivot;
            matrix[index + 2][0] -= far * far / pivot;
            right[index + 1] -= near * right[index] / pivot;
            right[index + 2] -= far * right[index] / pivot;
        }
        let mut solution = vec![0.0; right.len()];
        for index in free.rev() {
            let [pivot, near, far] = matrix[index];
            solution[index] = (right[index] - near * solution[index + 1] - far * solution[index + 2]) / pivot;
        }
        solution
    }
}

impl Program {
    fn system_at(&self, unknowns: &[f64]) -> System {
        let mut system = System { matrix: vec![[0.0; 3]; unknowns.len()], right: vec![0.0; unknowns.len()] };
        self.terms.iter().for_each(|term| system.add(term, 1.0, term.value(unknowns)));
        system
    }

    fn holds_at(&self, unknowns: &[f64]) -> bool {
        self.bounds.iter().all(|bound| bound.value(unknowns) <= TOLERANCE)
    }

    /// Returns the best unknowns that keep the first two and the last two of these, or `None` if the bounds cannot be met.
    pub fn solve(&self, mut unknowns: Vec<f64>) -> Option<Vec<f64>> {
        let step = self.system_at(&unknowns).solve();
        unknowns.iter_mut().zip(step).for_each(|(unknown, step)| *unknown += step);
        if self.holds_at(&unknowns) {
            return Some(unknowns);
        }
        // Each bound has a slack and a multiplier, which both stay positive.
        let mut pairs: Vec<[f64; 2]> =
            self.bounds.iter().map(|bound| [(-bound.value(&unknowns)).max(1.0), 1.0]).collect();
        for _ in 0..MOST_ITERATIONS {
            let gap = pairs.iter().map(|[slack, multiplier]| slack * multiplier).sum::<f64>() / pairs.len() as f64;
            if gap < TOLERANCE && self.holds_at(&unknowns) {
                return Some(unknowns);
            }
            let target = CENTRING * gap.max(TOLERANCE);
            let mut system = self.system_at(&unknowns);
            for (bound, &[slack, multiplier]) in self.bounds.iter().zip(&pairs) {
                system.add(bound, multiplier / slack, (target + multiplier * (bound.value(&unknowns) + slack)) / slack);
            }
            let step = system.solve();
            let change = |(bound, &[slack, multiplier]): (&Row, &[f64; 2])| {
                let of_slack = -bound.value(&unknowns) - slack - bound.sum(&step);
                [of_slack, (target - multiplier * (slack + of_slack)) / slack]
            };
            let changes: Vec<[f64; 2]> = self.bounds.iter().zip(&pairs).map(change).collect();
            let falling = pairs.as_flattened().iter().zip(changes.as_flattened()).filter(|(_, change)| **change < 0.0);
            let share = falling.map(|(value, change)| -0.99 * value / change).fold(1.0, f64::min);
            if share < 1e-9 || step.iter().any(|value| !value.is_finite()) {
                break;
            }
            unknowns.iter_mut().zip(step).for_each(|(unknown, step)| *unknown += share * step);
            pairs
                .as_flattened_mut()
                .iter_mut()
                .zip(changes.as_flattened())
                .for_each(|(value, change)| *value += share * change);
        }
        self.holds_at(&unknowns).then_some(unknowns)
    }
}

#[test]
fn a_bound_holds_the_middle_of_a_string_down() {
    let slope = |first| Row { first, weights: [-1.0, 1.0, 0.0], constant: 0.0 };
    let middle = Row { first: 3, weights: [1.0, 0.0, 0.0], constant: -4.0 };
    let mut program = Program { terms: (0..6).map(slope).collect(), bounds: vec![middle] };
    let found = program.solve(vec![0.0; 7]).unwrap();
    assert!(found.iter().zip([0.0, 0.0, -2.0, -4.0, -2.0, 0.0, 0.0]).all(|(own, right)| (own - right).abs() < 1e-5));
    program.bounds.push(middle.times(-1.0).less(-1.0));
    assert_eq!(program.solve(vec![0.0; 7]), None);
}
