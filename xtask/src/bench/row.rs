//! Taking turns, and the medians, ratios and tables that are made of the times.

use std::fmt;

use anyhow::Result;

/// One side's seconds, round by round.
#[derive(Clone, Default)]
pub struct Times(Vec<f64>);

/// Adds `rounds` times to each side's. Each round starts with another side.
pub fn take_turns(
    rounds: usize,
    sides: &mut [Times],
    mut time: impl FnMut(usize) -> Result<f64>,
) -> Result<()> {
    for round in 0..rounds {
        for turn in 0..sides.len() {
            let side = (round + turn) % sides.len();
            sides[side].0.push(time(side)?);
        }
    }
    Ok(())
}

impl Times {
    /// The sum of both in each round.
    pub fn plus(&self, other: &Self) -> Self {
        let own = self.0.iter().chain(std::iter::repeat(&0.0));
        Self(own.zip(&other.0).map(|(own, other)| own + other).collect())
    }

    pub fn median(&self) -> f64 {
        quartiles(self.0.clone())[1]
    }
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarters| values.get(values.len() * quarters / 4).copied().unwrap_or(f64::NAN))
}

/// A comparison of two sides.
pub struct Row {
    pub name: String,
    /// The median seconds on the bare driver, where that can do the work.
    pub driver: Option<f64>,
    /// The median seconds of the baseline, and of the side that is judged.
    pub medians: [f64; 2],
    /// The quartiles of the rounds' ratios.
    pub ratios: [f64; 3],
    /// The ratio of the calling thread's instructions, where they are counted.
    pub instructions: Option<f64>,
    /// The most that the median ratio should be.
    pub target: f64,
}

impl Row {
    pub fn new(name: &str, target: f64, baseline: &Times, judged: &Times) -> Self {
        let ratios = judged.0.iter().zip(&baseline.0).map(|(judged, baseline)| judged / baseline);
        Self {
            name: name.into(),
            driver: None,
            medians: [baseline.median(), judged.median()],
            ratios: quartiles(ratios.collect()),
            instructions: None,
            target,
        }
    }
}

/// A time with three figures, in a unit that suits it.
fn time(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e3), ("µs", 1e6)].map(|(unit, scale)| (unit, seconds * scale));
    let fitting = units.into_iter().find(|&(_, number)| number >= 1.0);
    let (unit, number) = fitting.unwrap_or(("ns", seconds * 1e9));
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, ratios: [low, ratio, high], target, .. } = self;
        let [baseline, judged] = self.medians.map(time);
        let driver = self.driver.map(time).unwrap_or_default();
        let instructions = self.instructions.map(|it| format!("{it:.3}")).unwrap_or_default();
        // Times that fall on both sides of the target are too noisy to judge by.
        let counted = self.instructions.filter(|_| (low..=high).contains(&target));
        let verdict = if counted.unwrap_or(*ratio) <= *target { "met" } else { "MISSED" };
        let verdict = format!("{verdict}{}", counted.map_or("", |_| ", by instructions"));
        write!(f, "| {name} | {driver} | {baseline} | {judged} | {ratio:.3} ")?;
        write!(f, "| {low:.3} to {high:.3} | {instructions} | {target:.2} | {verdict} |")
    }
}

/// Rows that compare the same two sides.
pub struct Table {
    pub title: &'static str,
    /// The names of the baseline, and of the side that is judged.
    pub sides: [&'static str; 2],
    pub rows: Vec<Row>,
}

impl Table {
    /// Prints it as Markdown, unless it is empty.
    pub fn print(&self) {
        if self.rows.is_empty() {
            return;
        }
        let [baseline, judged] = self.sides;
        println!("\n{}\n", self.title);
        print!("| Work | Driver | {baseline} | {judged} | Ratio | Quartiles ");
        println!("| Instructions | At most | |\n{}|", "|---".repeat(9));
        self.rows.iter().for_each(|row| println!("{row}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_starts_with_another_side() {
        let (mut sides, mut order) = (vec![Times::default(); 3], Vec::new());
        let note = |side| {
            order.push(side);
            Ok(side as f64)
        };
        take_turns(3, &mut sides, note).unwrap();
        assert_eq!(order, [0, 1, 2, 1, 2, 0, 2, 0, 1]);
        assert_eq!(sides[2].0, [2.0; 3]);
    }

    #[test]
    fn a_row_is_judged_by_the_median_of_its_rounds_own_ratios() {
        let (baseline, judged) = (Times(vec![1e-6, 2e-5, 4e-4]), Times(vec![2e-6, 1e-5, 6e-4]));
        let row = |target| Row::new("Work", target, &baseline, &judged).to_string();
        let figures = "| Work |  | 20.0 µs | 10.0 µs | 1.500 | 0.500 to 2.000 |  |";
        assert_eq!(row(1.0), format!("{figures} 1.00 | MISSED |"));
        assert_eq!(row(1.6), format!("{figures} 1.60 | met |"));
    }

    #[test]
    fn instructions_decide_only_where_the_quartiles_lie_around_the_target() {
        let (baseline, judged) = (Times(vec![1.0; 3]), Times(vec![0.9, 1.1, 1.2]));
        let row =
            |target| Row { instructions: Some(0.5), ..Row::new("", target, &baseline, &judged) };
        assert!(row(1.0).to_string().ends_with("| met, by instructions |"));
        assert!(row(0.8).to_string().ends_with("| MISSED |"));
    }
}
