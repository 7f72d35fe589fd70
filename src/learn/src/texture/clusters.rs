//! Sorts points into groups of like ones, by k-means.

use sough_support::sort_by_number;

use crate::stats::dot;

const ROUNDS: usize = 8;

/// The members of each of up to `count` groups. The same points always give the same groups.
pub fn cluster(points: &[Vec<f32>], count: usize) -> Vec<Vec<usize>> {
    // Starting from points of every size keeps the rare loud ones from joining the many faint ones.
    let mut order: Vec<&Vec<f32>> = points.iter().collect();
    sort_by_number(&mut order, |it| -dot(it, it));
    let start = |group: usize| group + (points.len() - count) * group * group / (count * count);
    let mut centers: Vec<Vec<f32>> = (0..count).map(|group| order[start(group)].clone()).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for _ in 0..ROUNDS {
        let sizes: Vec<f32> = centers.iter().map(|center| dot(center, center)).collect();
        groups = vec![Vec::new(); centers.len()];
        for (index, point) in points.iter().enumerate() {
            let distances =
                centers.iter().zip(&sizes).map(|(center, size)| size - 2.0 * dot(center, point));
            if let Some((nearest, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                groups[nearest].push(index);
            }
        }
        groups.retain(|members| !members.is_empty());
        let center = |members: &Vec<usize>| {
            let mut sums = vec![0.0; points[0].len()];
            for &member in members {
                sums.iter_mut()
                    .zip(&points[member])
                    .for_each(|(sum, x)| *sum += x / members.len() as f32);
            }
            sums
        };
        centers = groups.iter().map(center).collect();
    }
    groups
}
