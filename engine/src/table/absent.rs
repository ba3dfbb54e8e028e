//! The commands of modules that come with Redis 8 but not with Glasskey.

const FAMILIES: &[(&str, &str)] = &[
    ("json.", "the RedisJSON module"),
    ("ft.", "the RediSearch module"),
    ("ts.", "the RedisTimeSeries module"),
    ("cf.", "the RedisBloom module's cuckoo filters"),
    ("cms.", "the RedisBloom module's count-min sketches"),
    ("topk.", "the RedisBloom module's top-k lists"),
    ("tdigest.", "the RedisBloom module's t-digests"),
];

const VECTOR_SETS: &str = "vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem vsetattr vsim";

/// What to add to the error for an unknown command, if it is one of these.
pub fn note(command: &[u8]) -> Option<String> {
    let command = command.to_ascii_lowercase();
    let family = FAMILIES.iter().find(|(prefix, _)| command.starts_with(prefix.as_bytes())).map(|&(_, owner)| owner);
    let is_vector = VECTOR_SETS.split(' ').any(|name| name.as_bytes() == command);
    let owner = family.or(is_vector.then_some("the vectorset module"))?;
    Some(format!("(this command belongs to {owner}, which Glasskey does not have)"))
}
