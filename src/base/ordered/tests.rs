use indexmap::IndexMap;

use super::{FEW, OrderedMap};

#[test]
fn agrees_with_indexmap_on_either_side_of_the_size_that_gets_an_index() {
    let mut rng = fastrand::Rng::with_seed(1);
    for keys in [FEW, FEW + 2, 10 * FEW] {
        let (mut ours, mut theirs) = (OrderedMap::new(), IndexMap::new());
        for step in 0..2000 {
            let key = rng.usize(..keys);
            match rng.u8(..20) {
                0..10 => assert_eq!(ours.insert_full(key, step), theirs.insert_full(key, step)),
                10..15 => assert_eq!(ours.get_or_insert_with(key, || step), theirs.entry(key).or_insert(step)),
                15..18 => assert_eq!(ours.shift_remove(&key), theirs.shift_remove(&key)),
                18 => ours = ours.map_values(|_, _, value| *value),
                _ => {
                    ours.retain(|other, _| other % 7 != key % 7);
                    theirs.retain(|other, _| other % 7 != key % 7);
                }
            }
            assert!(ours.iter().eq(&theirs));
            assert!((0..keys).all(|key| ours.get_full(&key) == theirs.get_full(&key)));
        }
    }
}
