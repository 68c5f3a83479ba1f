//! The route of a lift.

use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

/// A closed loop of stops. The position is a function of time, so it never drifts.
#[derive(Clone, Debug)]
pub struct Path {
    /// Each stop with its arrival time in seconds. The last stop repeats the first.
    stops: Vec<(f64, Point)>,
    wait: f64,
    /// Seconds to reach full speed.
    pub ease: f64,
    pub speed: f32,
    /// The outward half of the loop, from the start to the last stop.
    outward: Vec<Point>,
}

impl Path {
    /// A loop from `start` through `stops`. A `circuit` then goes straight back to the start, and any other retraces
    /// its way.
    pub fn new(start: Point, stops: &[Point], speed: f32, wait: Seconds, ease: f64, circuit: bool) -> Self {
        let mut tour: Vec<Point> = std::iter::once(start).chain(stops.iter().copied()).collect();
        tour.dedup();
        let outward = tour.clone();
        let back: Vec<Point> = if circuit { vec![start] } else { tour.iter().rev().skip(1).copied().collect() };
        tour.extend(back);
        tour.dedup();
        let mut stops = vec![(0.0, start)];
        for leg in tour.windows(2) {
            let reached = stops[stops.len() - 1].0;
            let steady = f64::from((leg[1] - leg[0]).norm() / speed);
            // On a short leg the lift brakes before it has reached full speed.
            let eased = if steady >= ease { steady + ease } else { 2.0 * (steady * ease).sqrt() };
            stops.push((reached + wait.0 + eased, leg[1]));
        }
        Self { stops, wait: wait.0, ease, speed, outward }
    }

    /// Makes every leg take the time `leg`, whatever its length.
    pub(crate) fn time_each_leg(&mut self, leg: Seconds) {
        self.stops.iter_mut().zip(0..).for_each(|((reached, _), index)| *reached = f64::from(index) * leg.0);
        let longest = self.stops.windows(2).map(|leg| (leg[1].1 - leg[0].1).norm()).fold(0.0, f32::max);
        self.speed = longest / (leg.0 - self.wait) as f32;
    }

    pub(crate) fn shift(&mut self, shift: Vector) {
        self.stops.iter_mut().map(|(_, stop)| stop).chain(&mut self.outward).for_each(|stop| *stop += shift);
    }

    /// The length of the outward half, in metres.
    pub fn length(&self) -> f32 {
        self.outward.windows(2).map(|leg| (leg[1] - leg[0]).norm()).sum()
    }

    pub(crate) fn position_along(&self, mut distance: f32) -> Point {
        let on_leg = |leg: &[Point]| {
            let length = (leg[1] - leg[0]).norm();
            distance -= length;
            (distance < 0.0).then(|| leg[0] + (leg[1] - leg[0]) * (1.0 + distance / length))
        };
        self.outward.windows(2).find_map(on_leg).unwrap_or(self.outward[self.outward.len() - 1])
    }

    pub(crate) fn stops(&self) -> impl Iterator<Item = Point> + '_ {
        self.stops.iter().map(|(_, stop)| *stop)
    }

    pub fn nearest_to(&self, at: Point) -> Point {
        let on_leg = |leg: &[(f64, Point)]| {
            let (from, way) = (leg[0].1, leg[1].1 - leg[0].1);
            from + way * ((at - from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
        };
        let nearest = self.stops.windows(2).map(on_leg).min_by(|a, b| (a - at).norm().total_cmp(&(b - at).norm()));
        nearest.unwrap_or(self.stops[0].1)
    }

    pub fn position_at(&self, time: Seconds) -> Point {
        let (period, start) = self.stops[self.stops.len() - 1];
        if period <= 0.0 {
            return start;
        }
        let time = time.0 % period;
        let next = self.stops.partition_point(|(reached, _)| *reached <= time).min(self.stops.len() - 1);
        let ((reached, from), (arrives, to)) = (self.stops[next - 1], self.stops[next]);
        let leaves = reached + self.wait;
        let whole = (arrives - leaves).max(1e-9);
        let (gone, ramp) = ((time - leaves).clamp(0.0, whole), self.ease.min(whole / 2.0));
        // The seconds of full-speed travel that the last `left` seconds of a speed ramp lose.
        let lag = |left: f64| if left > 0.0 { left * left / (2.0 * ramp) } else { 0.0 };
        from + (to - from) * ((gone - ramp / 2.0 + lag(ramp - gone) - lag(gone + ramp - whole)) / (whole - ramp)) as f32
    }

    /// The velocity that takes a body from `place` to where it should be `dt` after `time`.
    pub fn velocity(&self, place: Point, time: Seconds, dt: f32) -> Vector {
        (self.position_at(time + Seconds(dt.into())) - place) / dt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lift_waits_at_each_stop_and_comes_back_the_way_it_went() {
        let path =
            Path::new(Point::origin(), &[Point::new(0.0, 4.0), Point::new(2.0, 4.0)], 2.0, Seconds(1.0), 0.0, false);
        let places = [0.5, 2.0, 3.5, 5.5, 7.5, 9.0, 12.0].map(|time| path.position_at(Seconds(time)));
        assert_eq!(places, [[0., 0.], [0., 2.], [0., 4.], [2., 4.], [0., 4.], [0., 2.], [0., 2.]].map(Point::from));
    }

    #[test]
    fn an_eased_lift_gains_and_loses_speed_evenly_even_on_a_short_leg() {
        let heights = |stop: f32, times: [f64; 4]| {
            let path = Path::new(Point::origin(), &[Point::new(0.0, stop)], 2.0, Seconds(0.0), 1.0, false);
            times.map(|time| path.position_at(Seconds(time)).y)
        };
        assert_eq!(heights(4.0, [0.5, 1.5, 2.5, 3.0]), [0.25, 2.0, 3.75, 4.0]);
        assert_eq!(heights(0.5, [0.25, 0.5, 1.0, 2.0]), [0.0625, 0.25, 0.5, 0.0]);
    }

    #[test]
    fn a_circuit_goes_straight_home() {
        let path =
            Path::new(Point::origin(), &[Point::new(0.0, 4.0), Point::new(3.0, 4.0)], 1.0, Seconds(0.0), 0.0, true);
        assert_eq!(path.position_at(Seconds(9.5)), Point::new(1.5, 2.0));
    }
}
