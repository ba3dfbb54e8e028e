//! One program for every target, since linking each would take longer than compiling them all. `TARGET` chooses.

#![no_main]

libfuzzer_sys::fuzz_target!(init: glasskey_parsers::campaign::begin(), |input: &[u8]| glasskey_parsers::campaign::run(input));
