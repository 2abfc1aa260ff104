#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| grundy::internal::exercise_reader(Some("gexf"), bytes));
