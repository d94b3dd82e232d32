#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    toscac_fuzz::plan(data);
});
