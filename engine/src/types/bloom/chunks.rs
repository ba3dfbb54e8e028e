//! A filter in pieces, for BF.SCANDUMP and BF.LOADCHUNK: a header, then the layers' bits laid end to end.
//!
//! ```text
//! header      items 8 │ layers 4 │ options 4 │ growth 4                                      bytes, lowest first
//! each layer  bytes 8 │ bits 8 │ items 8 │ error rate 8 │ bits per item 8 │ hashes 4 │ capacity 8 │ exponent 1
//! ```

use super::{Bloom, FILTER_OVERHEAD, LAYER_OVERHEAD, Layer, Sizing, within};
use crate::types::murmur::little_endian;

const FILTER_FIELDS: [usize; 4] = [8, 4, 4, 4];
const LAYER_FIELDS: [usize; 8] = [8, 8, 8, 8, 8, 4, 8, 1];
const MAX_CHUNK: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadChunk {
    Malformed,
    NoRoom,
    PastTheEnd,
    TooLong,
}

fn write(header: &mut Vec<u8>, fields: &[u64], widths: &[usize]) {
    fields.iter().zip(widths).for_each(|(field, &width)| header.extend_from_slice(&field.to_le_bytes()[..width]));
}

fn read<const N: usize>(header: &mut &[u8], widths: [usize; N]) -> Result<[u64; N], BadChunk> {
    let mut fields = [0; N];
    for (field, width) in fields.iter_mut().zip(widths) {
        *field = little_endian(header.split_off(..width).ok_or(BadChunk::Malformed)?);
    }
    Ok(fields)
}

impl Bloom {
    pub fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        let fields = [self.items(), self.layers.len() as u64, self.options.into(), self.growth.into()];
        write(&mut header, &fields, &FILTER_FIELDS);
        for layer in &self.layers {
            let Sizing { capacity, error_rate, bits_per_item, hashes, exponent } = *layer.sizing();
            let (bits, rate, per_item) = (layer.bit_count(), error_rate.to_bits(), bits_per_item.to_bits());
            let fields = [bits / 8, bits, layer.items(), rate, per_item, hashes.into(), capacity, exponent.into()];
            write(&mut header, &fields, &LAYER_FIELDS);
        }
        header
    }

    /// A filter with no bit set. `room` is the most memory that it may take.
    pub fn from_header(mut header: &[u8], room: usize) -> Result<Self, BadChunk> {
        let [items, count, options, growth] = read(&mut header, FILTER_FIELDS)?;
        if header.len() as u64 != count * LAYER_FIELDS.iter().sum::<usize>() as u64 {
            return Err(BadChunk::Malformed);
        }
        let (mut layers, mut taken) = (Vec::new(), FILTER_OVERHEAD as u64 + count * LAYER_OVERHEAD as u64);
        for _ in 0..count {
            let [bytes, bits, items, rate, per_item, hashes, capacity, exponent] = read(&mut header, LAYER_FIELDS)?;
            if bytes.checked_mul(8) != Some(bits) {
                return Err(BadChunk::Malformed);
            }
            let (error_rate, bits_per_item) = (f64::from_bits(rate), f64::from_bits(per_item));
            let sizing =
                Sizing { capacity, error_rate, bits_per_item, hashes: hashes as u32, exponent: exponent as u8 };
            let zeros = vec![0; within(bytes, taken, room).ok_or(BadChunk::NoRoom)?];
            layers.push(Layer::new(sizing, items, zeros).ok_or(BadChunk::Malformed)?);
            taken += bytes;
        }
        Self::from_parts(items, options, growth, layers).ok_or(BadChunk::Malformed)
    }

    /// The layer that holds a byte, and the byte's place in it.
    fn locate(&self, mut offset: u64) -> Option<(usize, usize)> {
        for (index, layer) in self.layers.iter().enumerate() {
            match offset.checked_sub(layer.bits.len() as u64) {
                Some(rest) => offset = rest,
                None => return Some((index, offset as usize)),
            }
        }
        None
    }

    /// It stops at the end of its layer.
    pub fn chunk(&self, offset: u64) -> Option<&[u8]> {
        let (layer, start) = self.locate(offset)?;
        self.layers[layer].bits[start..].chunks(MAX_CHUNK).next()
    }

    pub fn load_chunk(&mut self, offset: u64, chunk: &[u8]) -> Result<(), BadChunk> {
        let (layer, start) = self.locate(offset).ok_or(BadChunk::PastTheEnd)?;
        self.layers[layer].bits[start..].get_mut(..chunk.len()).ok_or(BadChunk::TooLong)?.copy_from_slice(chunk);
        Ok(())
    }
}
