//! Sorting by a number.

/// Sorts the items by rising `key`, and keeps equal ones in their order. Each use of `sort_by` compiles the
/// whole algorithm anew, whereas these share one copy.
pub fn sort_by_number<T, N: Into<f64>>(items: &mut [T], key: impl Fn(&T) -> N) {
    items.sort_by_cached_key(|item| {
        // As integers, the negative numbers would be in reverse.
        let bits = key(item).into().to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort_by_the_total_order() {
        let numbers = [2.5, -1.0, 0.0, f32::INFINITY, -7.0, 2.5, -0.0, -1.0, f32::NEG_INFINITY];
        let mut ours = Vec::from_iter(numbers.into_iter().zip(0..));
        let mut plain = ours.clone();
        sort_by_number(&mut ours, |it| it.0);
        plain.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(ours, plain);
    }
}
