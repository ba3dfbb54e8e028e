//! The encodings a value can have, and the thresholds at which it changes from one to another.

/// What OBJECT ENCODING reports. The numbers are stored in snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Encoding {
    Int = 0,
    Embstr = 1,
    Raw = 2,
    Listpack = 3,
    ListpackEx = 4,
    Quicklist = 5,
    Intset = 6,
    Hashtable = 7,
    Skiplist = 8,
    SlicedArray = 9,
    Stream = 10,
}

impl Encoding {
    const NAMES: [(Self, &str); 11] = [
        (Self::Int, "int"),
        (Self::Embstr, "embstr"),
        (Self::Raw, "raw"),
        (Self::Listpack, "listpack"),
        (Self::ListpackEx, "listpackex"),
        (Self::Quicklist, "quicklist"),
        (Self::Intset, "intset"),
        (Self::Hashtable, "hashtable"),
        (Self::Skiplist, "skiplist"),
        (Self::SlicedArray, "sliced-array"),
        (Self::Stream, "stream"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Self::NAMES.get(usize::from(code)).map(|&(encoding, _)| encoding)
    }
}

/// The settings that shape a structure, named as in redis.conf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub hash_max_listpack_entries: usize,
    pub hash_max_listpack_value: usize,
    pub set_max_intset_entries: usize,
    pub set_max_listpack_entries: usize,
    pub set_max_listpack_value: usize,
    pub zset_max_listpack_entries: usize,
    pub zset_max_listpack_value: usize,
    /// Entries in a node if positive; -1 to -5 stand for 4 to 64 kB.
    pub list_max_listpack_size: i32,
    /// Set by DEBUG QUICKLIST-PACKED-THRESHOLD: a value this long gets a plain node. Zero leaves it to the node size.
    pub list_packed_threshold: usize,
    pub array_slice_size: usize,
    pub array_sparse_kmax: usize,
    pub array_sparse_kmin: usize,
    /// Zero sets no limit.
    pub stream_node_max_entries: usize,
    pub stream_node_max_bytes: usize,
    pub stream_idmp_duration: i64,
    pub stream_idmp_maxsize: i64,
    pub hll_sparse_max_bytes: usize,
    /// With a member, decides the level of its skiplist node.
    pub seed: u32,
}

impl Limits {
    /// None if an array's slice would turn sparse again before it had turned dense.
    pub fn sparse_bounds(&self) -> Option<()> {
        (self.array_sparse_kmax == 0 || self.array_sparse_kmin < self.array_sparse_kmax).then_some(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            hash_max_listpack_entries: 512,
            hash_max_listpack_value: 64,
            set_max_intset_entries: 512,
            set_max_listpack_entries: 128,
            set_max_listpack_value: 64,
            zset_max_listpack_entries: 128,
            zset_max_listpack_value: 64,
            list_max_listpack_size: -2,
            list_packed_threshold: 0,
            array_slice_size: 4096,
            array_sparse_kmax: 10,
            array_sparse_kmin: 5,
            stream_node_max_entries: 100,
            stream_node_max_bytes: 4096,
            stream_idmp_duration: 100,
            stream_idmp_maxsize: 100,
            hll_sparse_max_bytes: 3000,
            seed: 0,
        }
    }
}
