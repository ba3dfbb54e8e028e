//! The packed formats that came before the listpack. Old payloads and snapshots still hold them.

use super::{Damage, Reader, Result, signed};
use crate::types::{Element, Listpack};

const END: u8 = 0xff;
/// In place of a one-byte size: the size is in the next four bytes.
const WIDE: u8 = 0xfe;

/// ```text
/// │ total bytes, 4 │ offset of the last entry, 4 │ count, 2 │ size of the entry before │ tag │ data │ … │ end │
/// ```
pub fn ziplist(bytes: &[u8]) -> Result<Listpack> {
    let mut reader = Reader::new(bytes, 0);
    let (total, tail) = (u32::from_le_bytes(reader.array()?), u32::from_le_bytes(reader.array()?));
    let count = u16::from_le_bytes(reader.array()?);
    let (mut pack, mut previous) = (Listpack::default(), reader.position());
    loop {
        let start = reader.position();
        let Some(back) = size(&mut reader)? else { break };
        if back as usize != start - previous {
            return Err(Damage::Structure);
        }
        pack.push_back(ziplist_entry(&mut reader)?);
        previous = start;
    }
    let counted = count == u16::MAX || pack.len() == count.into();
    let agrees = counted && reader.is_empty() && total as usize == bytes.len() && tail as usize == previous;
    agrees.then_some(pack).ok_or(Damage::Structure)
}

fn ziplist_entry<'a>(reader: &mut Reader<'a>) -> Result<Element<'a>> {
    let tag = reader.byte()?;
    let len = match tag {
        ..0x40 => tag.into(),
        0x40..0x80 => u16::from_be_bytes([tag & 0x3f, reader.byte()?]).into(),
        0x80..0xc0 => u32::from_be_bytes(reader.array()?).into(),
        0xfe => 1,
        0xc0 => 2,
        0xf0 => 3,
        0xd0 => 4,
        0xe0 => 8,
        0xf1..=0xfd => return Ok(Element::Int((tag - 0xf1).into())),
        _ => return Err(Damage::Structure),
    };
    let data = reader.take(len)?;
    Ok(if tag < 0xc0 { Element::Bytes(data) } else { Element::Int(signed(data)) })
}

/// ```text
/// │ count, 1 │ size │ field │ size │ spare bytes, 1 │ value │ the spare bytes │ … │ end │
/// ```
pub fn zipmap(bytes: &[u8]) -> Result<Listpack> {
    let mut reader = Reader::new(bytes, 0);
    let count = reader.byte()?;
    let mut pack = Listpack::default();
    while let Some(len) = size(&mut reader)? {
        pack.push_back(Element::Bytes(reader.take(len.into())?));
        let (len, spare) = (size(&mut reader)?.ok_or(Damage::Structure)?, reader.byte()?);
        pack.push_back(Element::Bytes(reader.take(len.into())?));
        reader.take(spare.into())?;
    }
    let agrees = reader.is_empty() && (count == WIDE || pack.len() / 2 == count.into());
    agrees.then_some(pack).ok_or(Damage::Structure)
}

/// Nothing at the end marker.
fn size(reader: &mut Reader) -> Result<Option<u32>> {
    Ok(match reader.byte()? {
        END => None,
        WIDE => Some(u32::from_le_bytes(reader.array()?)),
        short => Some(short.into()),
    })
}
