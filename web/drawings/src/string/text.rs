//! The string's words.

strings! {
    title: "String", "字符串";
    caption:
        "This is Glasskey's own layout, with each block rounded up to a multiple of 4 bytes. C Redis 8.8 picks the same encodings and grows a string the same way, but has a 16-byte header and rounds up to its allocator's sizes, so its figures for memory and spare room differ.",
        "图中是 Glasskey 自己的内存布局，每块内存向上取整到 4 字节的倍数。C 版 Redis 8.8 选择相同的编码，扩容方式也相同，但对象头为 16 字节，并按分配器的规格向上取整，所以内存占用和空闲空间的数字有所不同。";
    byte: "byte", "字节";
    bytes: "bytes", "字节";
    in_memory(size: &str): "{size} in memory", "占用内存 {size}";
    object(size: &str): "The object: one block of {size}", "对象：一整块内存，共 {size}";
    next: "next", "下一个";
    next_hint: "The next key in the same bucket of the keyspace's hash table", "键空间哈希表中同一个桶里的下一个键";
    header: "header", "对象头";
    header_hint: "The type and encoding, and 24 bits on how recently or often the key was used", "类型和编码，以及记录最近访问时间或访问频率的 24 位";
    lengths: "lengths", "长度";
    lengths_hint: "The bytes in the key, and in what follows it", "键的字节数，以及键之后内容的字节数";
    key: "key", "键";
    expiry: "expires at", "过期时刻";
    expiry_hint(when: i64): "Expires at {when}, in Unix milliseconds", "在 {when} 过期（Unix 毫秒）";
    value: "value", "值";
    pointer: "pointer", "指针";
    pointer_hint: "The address of the SDS, which is allocated apart", "SDS 的地址，它是单独分配的";
    sds: "SDS", "SDS";
    sds_hint: "Simple dynamic string: a length, a capacity, and where the bytes are", "简单动态字符串：长度、容量，以及字节所在的位置";
    length(count: &str): "length {count}", "长度 {count}";
    spare(count: &str): "spare {count}", "空闲 {count}";
    capacity(count: &str): "capacity {count}", "容量 {count}";
    used: "the value's bytes", "值的字节";
    unused: "spare room", "空闲空间";
    touched: "read or written", "被读取或写入";
    empty: "no bytes: the empty string", "没有字节：空字符串";
    low_first: "one 64-bit integer, lowest byte first", "一个 64 位整数，低位字节在前";
    byte_hint(index: &str, hex: &str): "Byte {index}: 0x{hex}", "字节 {index}：0x{hex}";
    spare_hint(index: &str): "Byte {index}: spare", "字节 {index}：空闲";
    when_int: "a whole number", "整数";
    when_embstr(limit: u32): "key+value ≤ {limit}", "键 + 值 ≤ {limit}";
    when_raw: "long, or edited", "较长或被修改";
    addition: "Text", "文本";

    is_int: "It is a whole number, so it is kept as one: int.", "它是整数，所以直接按整数保存：int。";
    is_embstr(size: u64, limit: u32):
        "Key and value come to {size} bytes, within {limit}, so they share one block: embstr.", "键和值共 {size} 字节，不超过 {limit}，所以放在同一块内存里：embstr。";
    is_long(size: &str, limit: u32):
        "Key and value come to {size} bytes, over {limit}, so the value has a block of its own: raw.",
        "键和值共 {size} 字节，超过 {limit}，所以值单独占一块内存：raw。";
    is_edited: "It is short, but was made or edited as a buffer, so it has a block of its own: raw.", "它虽然短，但曾作为缓冲区建立或修改，所以单独占一块内存：raw。";
    not_int: "First, is the value a plainly written 64-bit integer? No, so it is kept as bytes.", "先看这个值是不是规范写法的 64 位整数：不是，所以按字节保存。";
    stored(command: &str, len: &str): "{command} stored {len}. ", "{command} 存入了 {len}。";
    stored_int(command: &str, value: i64): "{command} stored {value}. ", "{command} 存入了 {value}。";
    counted(command: &str, old: i64, new: i64):
        "{command} turned {old} into {new}. It stays an int, so there were no digits to parse.", "{command} 把 {old} 变成 {new}。它仍是 int，无需解析数字文本。";
    found(command: &str, encoding: &str, len: &str): "{command} finds {len}, encoded as {encoding}.", "{command} 执行前：{len}，编码为 {encoding}。";
    needs(command: &str, len: &str, capacity: &str):
        "{command} needs room for {len}, and the buffer has room for {capacity}.", "{command} 需要 {len}的空间，缓冲区的容量是 {capacity}。";
    made_raw(encoding: &str):
        "An {encoding} has no room to change, so the value is copied to a buffer of its own: raw. ", "{encoding} 没有修改的余地，所以值被复制到单独的缓冲区：raw。";
    doubled(capacity: &str):
        "The buffer is reallocated at twice the length needed, {capacity}, so that the next writes may fit.",
        "缓冲区按所需长度的两倍重新分配，共 {capacity}，以便容纳之后的写入。";
    enlarged(capacity: &str):
        "Past 1 MiB a buffer stops doubling: it is reallocated with 1 MiB to spare, at {capacity}.", "超过 1 MiB 后不再翻倍：缓冲区重新分配为 {capacity}，多留 1 MiB。";
    fitted(capacity: &str): "The buffer is allocated at just the length needed, {capacity}.", "缓冲区按所需长度分配，共 {capacity}。";
    outgrew(command: &str, len: &str): "{command} made the string {len}. ", "{command} 让字符串变为 {len}。";
    in_place(command: &str, len: &str, spare: &str):
        "{command} wrote in place, with no reallocation: the string is {len}, with {spare} to spare.", "{command} 原地写入，没有重新分配：字符串现有 {len}，还空闲 {spare}。";
    expires(command: &str):
        "{command} set the expiry. The object holds the moment itself, in Unix milliseconds, and not a countdown.",
        "{command} 设置了过期时间。对象里存的是过期时刻（Unix 毫秒），而不是倒计时。";
    persists(command: &str): "{command} removed the expiry, and the object is 8 bytes smaller.", "{command} 去掉了过期时间，对象小了 8 字节。";
    lost_expiry: " The old expiry is gone.", "原来的过期时间已被清除。";
    unchanged(command: &str): "{command} changed nothing. ", "{command} 没有做任何改动。";
    read_all(command: &str, len: &str): "{command} read the whole value, {len}. ", "{command} 读取了整个值，共 {len}。";
    read_part(command: &str, first: &str, last: &str):
        "{command} read bytes {first} to {last}. It counts bytes, not characters.", "{command} 读取了字节 {first} 至 {last}。它按字节而不是按字符计数。";
    read_nothing(command: &str): "The range holds no bytes, so {command} replied with an empty string.", "这个范围不含任何字节，所以 {command} 返回空字符串。";
    measured(len: &str): "STRLEN reads the stored length, {len}, and has nothing to count.", "STRLEN 直接读取保存的长度（{len}），无需逐个计数。";
    measured_int(len: &str): "STRLEN gives the length that the number has as text: {len}.", "STRLEN 返回这个数写成文本后的长度：{len}。";
    timed(command: &str): "{command} works from the moment of expiry, which the object holds.", "{command} 根据对象里保存的过期时刻得出结果。";
}
