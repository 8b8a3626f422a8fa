//! The span of a plot's axis, its round ticks, and their labels.

/// A logarithmic axis names no more ticks than this.
const MOST_TICKS: usize = 9;

pub struct Axis {
    is_logarithmic: bool,
    /// The ends of the axis, after any logarithm.
    pub span: std::ops::Range<f64>,
    pub ticks: Vec<f64>,
}

impl Axis {
    /// An axis from 0 to a little past `most`, whose ticks are a round step apart.
    pub fn linear(most: f64) -> Self {
        const HEADROOM: f64 = 1.06;
        let magnitude = 10f64.powf((most / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * magnitude)
            .into_iter()
            .find(|step| most / step <= 7.0)
            .unwrap_or(most);
        let ticks = (0..=(HEADROOM * most / step) as u32).map(|tick| f64::from(tick) * step).collect();
        Self { is_logarithmic: false, span: 0.0..HEADROOM * most, ticks }
    }

    /// An axis for thread counts and speedups, with ticks at the powers of two, from `least` to `most`.
    pub fn doubling(least: f64, most: f64) -> Self {
        let powers = least.log2().ceil() as i32..=(1.05 * most).log2().floor() as i32;
        Self::logarithmic(least, most, powers.map(|power| 2f64.powi(power)).collect())
    }

    /// An axis for times and throughputs. The wider its range, the fewer ticks each power of ten gets.
    pub fn decades(least: f64, most: f64) -> Self {
        const HEADROOM: f64 = 1.3;
        let least = least / HEADROOM;
        let most = most * HEADROOM;
        let steps: &[f64] = match most / least {
            ..6.0 => &[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0],
            ..1000.0 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        let decades =
            (least.log10().floor() as i32..=most.log10().floor() as i32).map(|power| 10f64.powi(power));
        let ticks = decades.flat_map(|decade| steps.iter().map(move |step| step * decade));
        Self::logarithmic(least, most, ticks.filter(|tick| (least..=most).contains(tick)).collect())
    }

    fn logarithmic(least: f64, most: f64, ticks: Vec<f64>) -> Self {
        let margin = 0.05 * (most / least).log2().max(1.0);
        let ticks = ticks.iter().copied().step_by(ticks.len().div_ceil(MOST_TICKS).max(1)).collect();
        Self { is_logarithmic: true, span: least.log2() - margin..most.log2() + margin, ticks }
    }

    /// Where `value` lies within the span.
    pub fn position(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log2() } else { value }
    }
}

/// A tick with three significant digits, and no zeros after them.
pub fn tick_label(tick: f64) -> String {
    let rounded: f64 = format!("{tick:.2e}").parse().unwrap_or(tick);
    match tick {
        1e6.. => format!("{rounded:e}"),
        1e3.. => format!("{tick:.0}"),
        _ => rounded.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_few() {
        let labels = |axis: Axis| Vec::from_iter(axis.ticks.into_iter().map(tick_label)).join(" ");
        assert_eq!(labels(Axis::doubling(1.0, 256.0)), "1 2 4 8 16 32 64 128 256");
        assert_eq!(labels(Axis::doubling(1.0, 65536.0)), "1 4 16 64 256 1024 4096 16384 65536");
        assert_eq!(labels(Axis::linear(104.0)), "0 20 40 60 80 100");
        assert_eq!(labels(Axis::decades(0.021, 0.9)), "0.02 0.05 0.1 0.2 0.5 1");
    }
}
