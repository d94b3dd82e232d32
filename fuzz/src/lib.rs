//! Brings the targets, which the tests share, to libFuzzer.

#[path = "../../tests/it/fuzzing/targets/mod.rs"]
mod targets;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

pub use self::targets::*;

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By how many bytes a word may grow.
const GROWTH: usize = 32;

/// For `fuzz_mutator!`. libFuzzer's own mutations mostly break YAML, so they mostly get just one word of it.
pub fn mutate_yaml(data: &mut [u8], size: usize, max_size: usize, seed: u32, dictionary: &[String]) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let Some(text) = str::from_utf8(&data[..size]).ok().filter(|_| rng.usize(..10) > 0) else {
        return fuzzer_mutate(data, size, max_size);
    };
    let mutated = mutation::mutated_yaml(&mut rng, text, |rng, word| match rng.choice(dictionary) {
        Some(entry) if word.is_empty() || rng.bool() => entry.clone(),
        _ => {
            let mut bytes = [word.as_bytes(), &[0; GROWTH]].concat();
            let length = fuzzer_mutate(&mut bytes, word.len(), word.len() + GROWTH);
            String::from_utf8_lossy(&bytes[..length]).into_owned()
        }
    });
    let length = mutated.floor_char_boundary(max_size);
    data[..length].copy_from_slice(&mutated.as_bytes()[..length]);
    length
}

/// Defines the program of a target that reads YAML.
#[macro_export]
macro_rules! yaml_target {
    ($name:ident) => {
        static DICTIONARY: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
            $crate::mutation::entries(include_str!(concat!("../dictionaries/", stringify!($name), ".dict")))
        });

        libfuzzer_sys::fuzz_target!(|data: &[u8]| {
            $crate::$name(data);
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate_yaml(data, size, max_size, seed, &DICTIONARY)
        });
    };
}
