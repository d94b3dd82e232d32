//! `digest`, with the algorithms of fixed length that Python's `hashlib` has over OpenSSL 3.

use sha2::Digest;

use super::{Argument, Form, Function, SOME_STRING, spelling};
use crate::base::diag::{choices, did_you_mean, message};
use crate::base::versions::hot::Version::Kilo;
use crate::functions::{Context, Material, Outcome};

pub const DIGEST: Function = Function::new("digest", digest)
    .spelt(&[spelling("digest", Form::ListOrCall(2, 2), "[ALGORITHM, TEXT]").since(Kilo)])
    .works_on(Material::AfterFirst)
    .gives_text();

type Hash = fn(&[u8]) -> String;

const ALGORITHMS: &[(&str, Hash)] = &[
    ("md5", hex::<md5::Md5>),
    ("sha1", hex::<sha1::Sha1>),
    ("sha224", hex::<sha2::Sha224>),
    ("sha256", hex::<sha2::Sha256>),
    ("sha384", hex::<sha2::Sha384>),
    ("sha512", hex::<sha2::Sha512>),
    ("sha512_224", hex::<sha2::Sha512_224>),
    ("sha512_256", hex::<sha2::Sha512_256>),
    ("sha3_224", hex::<sha3::Sha3_224>),
    ("sha3_256", hex::<sha3::Sha3_256>),
    ("sha3_384", hex::<sha3::Sha3_384>),
    ("sha3_512", hex::<sha3::Sha3_512>),
    ("blake2b", hex::<blake2::Blake2b512>),
    ("blake2s", hex::<blake2::Blake2s256>),
    ("ripemd160", hex::<ripemd::Ripemd160>),
    ("sm3", hex::<sm3::Sm3>),
    ("md5-sha1", |bytes| hex::<md5::Md5>(bytes) + &hex::<sha1::Sha1>(bytes)),
];

fn hex<D: Digest>(bytes: &[u8]) -> String {
    D::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn digest(args: &Argument, _: &mut Context) -> Outcome {
    let args = args.spread();
    if args.list("its argument")?.is_none() {
        return Ok(SOME_STRING);
    }
    let [algorithm, input] = args.exactly(["algorithm", "string"])?;
    let (name, text) = (algorithm.text("its algorithm")?, input.text("what it digests")?);
    let Some(name) = name else { return Ok(SOME_STRING) };
    // Python's own names must be in lower case, while OpenSSL takes its names in any.
    let is_exact = ["sha3_", "blake"].iter().any(|start| name.to_lowercase().starts_with(start));
    let is_named = |known: &str| known == name.as_str() || (!is_exact && known.eq_ignore_ascii_case(name));
    let Some((_, hash)) = ALGORITHMS.iter().find(|(known, _)| is_named(known)) else {
        let names = ALGORITHMS.iter().map(|(known, _)| known);
        let help = did_you_mean(name, names.clone()).or_else(|| choices(names));
        return Err(algorithm.fault(message!("knows no algorithm {}", algorithm.value)).help_if(help));
    };
    let Some(text) = text else { return Ok(SOME_STRING) };
    let latin1: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
    let bytes = latin1.map_err(|_| input.fault(message!("takes only Latin-1 text, not {}", input.value)))?;
    Ok(hash(&bytes).into())
}
