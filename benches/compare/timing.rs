//! Medians of wall time, for both benchmarks.

use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 101;

/// The median milliseconds that `work` takes on each subject. They take turns, so that a busy moment does not fall on
/// one alone, and in changing order, so that none always finds the caches as Node has left them. After a few rounds,
/// none starts once `patience` has run out.
pub fn in_turns<T>(subjects: &mut [T], patience: Duration, work: impl Fn(&mut T)) -> Vec<f64> {
    let (mut times, mut order) = (vec![Vec::new(); subjects.len()], Vec::from_iter(0..subjects.len()));
    let start = Instant::now();
    for _ in (0..MAX_ROUNDS).take_while(|&round| round < MIN_ROUNDS || start.elapsed() < patience) {
        fastrand::shuffle(&mut order);
        for &index in &order {
            let began = Instant::now();
            work(&mut subjects[index]);
            times[index].push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    times.into_iter().map(|times| median(times.into_iter())).collect()
}

pub fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
}

/// With decimals only where they say something.
pub fn rounded(figure: f64) -> String {
    format!("{figure:.*}", [1.0, 100.0].iter().filter(|&&limit| figure < limit).count())
}
