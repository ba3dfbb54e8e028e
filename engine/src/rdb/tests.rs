use super::*;
use crate::random::Random;
use crate::types::stream::{Group, Id};
use crate::types::{Encoding, End, Hash, Limits, List, Object, Set, SortedSet, Value};

/// Thresholds that nothing fits within.
fn tight() -> Limits {
    Limits {
        hash_max_listpack_entries: 0,
        set_max_intset_entries: 0,
        set_max_listpack_entries: 0,
        zset_max_listpack_entries: 0,
        list_max_listpack_size: 1,
        list_packed_threshold: 30,
        ..Limits::default()
    }
}

/// A value of every type in every encoding.
fn samples() -> Vec<Object> {
    let words: [&[u8]; 5] = [b"ann", b"-70000", b"", b"5000000000", b"over and over and over and over and over"];
    let mut values = vec![Value::Text(b"3".into()), Value::Raw(b"12".to_vec().into())];
    values.extend(words.map(Value::string));
    for limits in [&Limits::default(), &tight()] {
        let (mut list, mut numbers, mut set) = (List::default(), Set::default(), Set::default());
        let (mut ranking, mut hash) = (SortedSet::default(), Hash::default());
        for word in words {
            list.push(End::Tail, word, limits);
            numbers.insert(word.len().to_string().as_bytes(), limits);
            set.insert(word, limits);
            ranking.insert(word, word.len() as f64 / 4.0, limits);
            hash.insert(word, word, limits);
        }
        values.extend([list.into(), numbers.into(), set.into(), ranking.into(), hash.clone().into()]);
        hash.set_expiry(b"ann", Some(4_000_000_000_000));
        hash.set_expiry(b"", Some(4_000_000_070_000));
        values.push(hash.into());
    }
    let (mut stream, mut group) = (crate::types::Stream::default(), Group::default());
    let (ann, _) = group.greet(b"ann", 5);
    stream.producers.start(&Limits::default());
    for (ms, word) in (1..).zip(words) {
        let id = Id { ms, seq: 0 };
        stream.log.append(id, [words[ms as usize / 4], word].into_iter(), &Limits::default());
        stream.producers.remember(b"shop", &[b"#", word].concat(), id);
        group.assign(id, Some(&ann).filter(|_| ms > 2), 5, 1);
    }
    stream.add_group(b"workers", group);
    values.push(stream.into());
    values.into_iter().map(|value| Object::new(b"key", value, None)).collect()
}

fn load(payload: &[u8], limits: &Limits, keep: Option<Encoding>) -> Result<Object> {
    let mut reader = Reader::new(payload, 1 << 20);
    let code = reader.byte()?;
    Ok(Object::new(b"key", reader.value(code, limits, keep)?, None))
}

fn contents(object: &Object) -> Vec<String> {
    use crate::types::ValueRef::*;
    let mut parts: Vec<_> = match object.value() {
        Bloom(filter) => filter.layers().iter().map(|layer| format!("{:?}", layer.bits())).collect(),
        String(text) => vec![format!("{:?}", &*text.text())],
        List(list) => list.iter().enumerate().map(|(index, item)| format!("{index} {:?}", &*item.text())).collect(),
        Set(set) => set.iter().map(|member| format!("{:?}", &*member.text())).collect(),
        SortedSet(set) => set.iter().map(|(member, score)| format!("{:?} {score}", &*member.text())).collect(),
        Hash(hash) => hash.iter().map(|f| format!("{:?}", (&*f.name.text(), &*f.value.text(), f.expiry))).collect(),
        Array(array) => array.iter().map(|place| format!("{:?}", (place, array.cursor))).collect(),
        Stream(stream) => stream
            .log
            .iter_from(0)
            .map(|entry| format!("{:?}", (entry.id, entry.fields().collect::<Vec<_>>())))
            .collect(),
    };
    parts.sort();
    parts
}

#[test]
fn a_value_comes_back_whole_and_can_keep_its_encoding_under_any_thresholds() {
    for sample in samples() {
        for (limits, compress) in [(Limits::default(), true), (tight(), false)] {
            let payload = payload::dump(sample.value(), compress);
            let kept = load(&payload, &limits, Some(sample.encoding())).unwrap();
            assert_eq!((kept.encoding(), contents(&kept)), (sample.encoding(), contents(&sample)));
            assert_eq!(contents(&load(&payload, &limits, None).unwrap()), contents(&sample));
        }
    }
}

#[test]
fn the_bytes_are_those_of_redis() {
    let dump = |text| payload::dump(Object::new(b"", Value::string(text), None).value(), true);
    assert_eq!(dump(b"10"), b"\x00\xc0\n\x0e\x00\x1c\xc4\x8f:]\x9dw\xca");
    assert_eq!(
        dump(b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaabcdefgabcdefg"),
        b"\x00\xc3\x125\x01aa\xe0\x1d\x00\x05bcdefg`\x06\x01fg\x0e\x00\x1e\x0f\x1c\xb6rT\x82Q"
    );
}

#[test]
fn a_pattern_of_any_period_comes_back_from_compression_whatever_came_before() {
    let mut random = Random::new(1);
    for (period, len) in (1..40).flat_map(|period| (80..400).step_by(7).map(move |len| (period, len))) {
        let pattern: Vec<u8> = (0..period).map(|_| random.below(256) as u8).collect();
        let mut text: Vec<u8> = pattern.into_iter().cycle().take(len).collect();
        text[len - 1 - random.below(len / 4)] ^= 1;
        let packed = lzf::compress(&text).unwrap();
        assert_eq!(lzf::compress(&text).unwrap(), packed);
        assert_eq!([len - 1, len, len + 1].map(|len| lzf::decompress(&packed, len)), [None, Some(text), None]);
    }
}

#[test]
fn lengths_of_every_width_come_back() {
    for length in [0, 63, 64, 16_383, 16_384, u32::MAX.into(), 1 << 32, u64::MAX] {
        let mut bytes = Vec::new();
        Writer::new(&mut bytes, true).length(length);
        let mut reader = Reader::new(&bytes, 0);
        assert_eq!((reader.length(), reader.is_empty(), reader.position()), (Ok(length), true, bytes.len()));
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    for (payload, damage) in [
        (&b"\x02\x81\xff\xff\xff\xff\xff\xff\xff\xff"[..], Damage::Truncated),
        (b"\x00\x82", Damage::Length),
        (b"\x00\xc3\x02\x05\x20\x00", Damage::Compression),
        (b"\x00\xc3\x00\x80\x7f\xff\xff\xff", Damage::Compression),
        (b"\x63", Damage::Type),
        (b"\x14\x0b\x0b\0\0\0\x02\0\x01\x01\x01\x01\xff", Damage::Structure),
        (b"\x11\x0f\x0f\0\0\0\x04\0\x01\x01\x02\x01\x02\x01\x01\x01\xff", Damage::Structure),
        (b"\x12\x01\x02\x07\x07\0\0\0\0\0\xff", Damage::Empty),
        (b"\x02\x02\x011\xc0\x01", Damage::Duplicate),
        (b"\x05\x01\x01a\0\0\0\0\0\0\xf8\x7f", Damage::Score),
        (b"\x18\0\0\0\0\0\0\0\x01\x01\x01\x01a\x01b", Damage::Expiry),
    ] {
        assert_eq!(load(payload, &Limits::default(), None).err(), Some(damage), "{payload:?}");
    }
    assert_eq!(load(b"\x00\x01a", &Limits::default(), Some(Encoding::Int)).err(), Some(Damage::Encoding));
    assert_eq!(Reader::new(b"\xc3\x04\x04\0a\x20\0", 3).string(), Err(Damage::TooLarge));
}

#[test]
fn a_mutated_payload_is_refused_or_is_a_sound_value() {
    let mut random = Random::new(1);
    let mut payloads: Vec<_> =
        samples().iter().flat_map(|sample| [true, false].map(|lzf| payload::dump(sample.value(), lzf))).collect();
    payloads.push(b"\x0d\x11\x11\0\0\0\x0d\0\0\0\x02\0\0\x01a\x03\xfe\x80\xff".to_vec());
    payloads.push(b"\x09\x08\x01\x01a\x01\x01b?\xff".to_vec());
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..30_000 {
        let mut payload = payloads[round % payloads.len()].clone();
        for _ in 0..=random.below(2) {
            let at = random.below(payload.len());
            match random.below(5) {
                0 => payload[0] = random.below(26) as u8,
                1 => payload[at] ^= 1 << random.below(8),
                2 => payload[at] = [0, 0x7f, 0x80, 0x81, 0xc3, 0xf0, 0xfe, 0xff][random.below(8)],
                3 => payload.insert(at, random.bits() as u8),
                _ => payload.truncate(at + 1),
            }
        }
        let limits = if random.below(2) == 0 { tight() } else { Limits::default() };
        let Ok(value) = load(&payload, &limits, None) else {
            refused += 1;
            continue;
        };
        let again = load(&payload::dump(value.value(), true), &limits, Some(value.encoding()));
        assert_eq!(again.map(|again| contents(&again)), Ok(contents(&value)), "{payload:?}");
        accepted += 1;
    }
    assert!(accepted > 1_000 && refused > 1_000);
}
