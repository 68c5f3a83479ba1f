//! The route of a lift.

use crate::physics::{Point, Vector};
use crate::time::Seconds;

/// A closed tour of stops at constant speed, as a function of time, so that it never drifts.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// Each stop with the time at which it is reached. The last is the first again.
    stops: Vec<(f64, Point)>,
    wait: f64,
}

impl Path {
    /// A tour from `start` through `stops`, then either straight back to the start or back the way it came.
    pub fn new(start: Point, stops: &[Point], speed: f32, wait: Seconds, circuit: bool) -> Self {
        let mut tour: Vec<Point> = std::iter::once(start).chain(stops.iter().copied()).collect();
        tour.dedup();
        let back: Vec<Point> = if circuit { vec![start] } else { tour.iter().rev().skip(1).copied().collect() };
        tour.extend(back);
        tour.dedup();
        let mut stops = vec![(0.0, start)];
        for leg in tour.windows(2) {
            let reached = stops[stops.len() - 1].0;
            stops.push((reached + wait.0 + f64::from((leg[1] - leg[0]).norm() / speed), leg[1]));
        }
        Self { stops, wait: wait.0 }
    }

    pub fn stops(&self) -> impl Iterator<Item = Point> + '_ {
        self.stops.iter().map(|(_, stop)| *stop)
    }

    pub fn place_at(&self, time: Seconds) -> Point {
        let (period, start) = self.stops[self.stops.len() - 1];
        if period <= 0.0 {
            return start;
        }
        let time = time.0 % period;
        let next = self.stops.partition_point(|(reached, _)| *reached <= time).min(self.stops.len() - 1);
        let ((reached, from), (arrives, to)) = (self.stops[next - 1], self.stops[next]);
        let leaves = reached + self.wait;
        from + (to - from) * ((time - leaves) / (arrives - leaves).max(1e-9)).clamp(0.0, 1.0) as f32
    }

    /// The velocity that takes a body from `place` to where it should be `dt` after `time`.
    pub fn velocity(&self, place: Point, time: Seconds, dt: f32) -> Vector {
        (self.place_at(time + Seconds(dt.into())) - place) / dt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lift_waits_at_each_stop_and_comes_back_the_way_it_went() {
        let path = Path::new(Point::origin(), &[Point::new(0.0, 4.0), Point::new(2.0, 4.0)], 2.0, Seconds(1.0), false);
        let places = [0.5, 2.0, 3.5, 5.5, 7.5, 9.0, 12.0].map(|time| path.place_at(Seconds(time)));
        assert_eq!(places, [[0., 0.], [0., 2.], [0., 4.], [2., 4.], [0., 4.], [0., 2.], [0., 2.]].map(Point::from));
    }

    #[test]
    fn a_circuit_goes_straight_home() {
        let path = Path::new(Point::origin(), &[Point::new(0.0, 4.0), Point::new(3.0, 4.0)], 1.0, Seconds(0.0), true);
        assert_eq!(path.place_at(Seconds(9.5)), Point::new(1.5, 2.0));
    }
}
