#![no_main]

toscac_fuzz::yaml_target!(baseline);
