use super::*;
use crate::random::Random;

/// From a DUMP by redis-server 8.8.
const REAL: &[u8] =
    b";\0\0\0\r\0\0\x01\x7f\x01\xc0\x80\x02\xdf\xff\x02\xcf\xff\x02\xd0\0\x02\xf1\0\x10\x03\xf1\xff\x7f\x03\
    \xf2\xff\x7f\xff\x04\xf3\0\0\x80\0\x05\xf4\0\0\0\x80\0\0\0\0\t\x80\x01\x83abc\x04\xff";

fn texts<'a>(elements: impl Iterator<Item = Element<'a>>) -> Vec<Vec<u8>> {
    elements.map(|element| element.text().to_vec()).collect()
}

fn any_text(random: &mut Random) -> Vec<u8> {
    match random.below(40) {
        0 => vec![b'x'; random.below(5_000)],
        1..20 => (random.bits() as i64 >> random.below(64)).to_string().into_bytes(),
        _ => vec![b'a'; random.below(140)],
    }
}

#[test]
fn writes_the_same_bytes_as_redis() {
    let words = "0 127 128 -1 4095 -4096 4096 32767 -32769 8388608 2147483648  abc".split(' ');
    let pack: Listpack = words.map(|word| Element::Bytes(word.as_bytes())).collect();
    assert_eq!(pack.as_bytes(), REAL);

    let framings: [(usize, &[u8], &[u8]); 8] = [
        (63, b"\xbf", b"\x40"),
        (64, b"\xe0\x40", b"\x42"),
        (126, b"\xe0\x7e", b"\x01\x80"),
        (4095, b"\xef\xff", b"\x20\x81"),
        (4096, b"\xf0\0\x10\0\0", b"\x20\x85"),
        (16378, b"\xf0\xfa\x3f\0\0", b"\x7f\xff"),
        (16379, b"\xf0\xfb\x3f\0\0", b"\x01\x80\x80"),
        (2097147, b"\xf0\xfb\xff\x1f\0", b"\x01\x80\x80\x80"),
    ];
    for (len, tag, back) in framings {
        let text = vec![b'a'; len];
        let pack = Listpack::from_iter([Element::Bytes(&text)]);
        assert!(pack.as_bytes()[HEADER..pack.end()] == [tag, &text, back].concat(), "{len}");
        assert_eq!(pack.layout(HEADER), Layout { tag: tag.len(), data: len, back: back.len() });
        assert_eq!(pack.prev(pack.end()), Some(HEADER));
    }
}

#[test]
fn agrees_with_a_vector() {
    let mut random = Random::new(1);
    let (mut pack, mut model) = (Listpack::default(), Vec::<Vec<u8>>::new());
    for _ in 0..4_000 {
        let index = [0, model.len(), random.below(model.len() + 1)][random.below(3)];
        let at = pack.seek(index);
        match random.below(100) {
            0 => {
                let mut keep = [true, true, false].into_iter().cycle();
                let mut again = keep.clone();
                pack.retain(2, &mut |_| keep.next().unwrap());
                model = model.chunks(2).filter(|_| again.next().unwrap()).flatten().cloned().collect();
            }
            1..5 => {
                let mut tail = pack.split_off(at);
                tail.append(&pack);
                pack = tail;
                model.rotate_left(index);
            }
            _ => {
                let new: Vec<_> = (0..random.below(3)).map(|_| any_text(&mut random)).collect();
                let count = random.below(3);
                pack.splice(at, count, &new.iter().map(|text| Element::Bytes(text)).collect::<Vec<_>>());
                model.splice(index..model.len().min(index + count), new);
            }
        }
        assert_eq!(texts(pack.iter()), model);
        assert!(texts(pack.iter().rev()).iter().eq(model.iter().rev()));
        assert_eq!(Listpack::from_bytes(pack.as_bytes()).unwrap().len(), model.len());
        assert!(pack.memory() <= 2 * pack.size() + 64);
        if let Some(needle) = model.get(index) {
            let pair = model.iter().step_by(2).position(|text| text == needle);
            assert_eq!(pack.find(needle, 1), pair.map(|pair| pack.seek(2 * pair)));
        }
    }
}

#[test]
fn counts_past_what_the_header_can_say() {
    let mut pack: Listpack = (0..70_000).map(Element::Int).collect();
    assert_eq!(pack.as_bytes()[4..6], [0xff, 0xff]);
    assert_eq!(Listpack::from_bytes(pack.as_bytes()).unwrap().len(), 70_000);
    pack.remove(HEADER, 69_999);
    assert_eq!(pack.as_bytes(), Listpack::from_iter([Element::Int(69_999)]).as_bytes());
}

#[test]
fn damaged_bytes_are_refused_or_readable() {
    for at in 0..REAL.len() {
        assert!(Listpack::from_bytes(&REAL[..at]).is_none());
        for byte in 0..=255 {
            let mut bytes = REAL.to_vec();
            bytes[at] = byte;
            if let Some(pack) = Listpack::from_bytes(&bytes) {
                assert_eq!((pack.iter().count(), pack.iter().rev().count()), (pack.len(), pack.len()));
            }
        }
    }
}
