//! The HyperLogLog's words.

strings! {
    title: "HyperLogLog", "HyperLogLog 基数估计";
    caption:
        "It counts distinct elements without keeping them: a long run of zeros in a hash is rare, so the longest runs \
         tell how many hashes have been seen. These bytes are the same as C Redis's.",
        "它不保存元素，却能数出有多少个不同的元素：哈希值中很少出现一长串 0，所以最长的那些串能说明见过多少个哈希值。\
         图中的字节与 C 版 Redis 的相同。";
    sparse: "sparse", "稀疏";
    dense: "dense", "稠密";
    about(count: &str): "about {count}", "约 {count} 个";
    bytes(count: &str): "{count} bytes", "{count} 字节";
    corrupt: "corrupt", "已损坏";
    not_sound:
        "This string is not a sound HyperLogLog. It needs a 16-byte header that starts with HYLL, and then either \
         12,288 bytes of registers or runs that add up to 16,384.",
        "这个字符串不是完好的 HyperLogLog。它需要以 HYLL 开头的 16 字节头部，后面是 12,288 字节的寄存器，\
         或总长为 16,384 的游程。";
    its_start: "How the string starts", "字符串的开头";

    hash_of(element: &str): "Hash of {element}", "{element} 的哈希值";
    chooses(index: &str): "register {index}", "寄存器 {index}";
    zeros(zeros: &str, value: u8): "{zeros} → value {value}", "{zeros} → 值为 {value}";
    zero: "zero", "个 0";
    all_registers: "All 16,384 registers", "全部 16,384 个寄存器";
    union_registers: "Registers of the union", "并集的寄存器";
    in_use(count: &str): "{count} above zero", "{count} 个非零";
    holds(index: &str, value: u8): "Register {index} holds {value}", "寄存器 {index} 的值为 {value}";
    bytes_later: "The bytes are shown at the last step", "字节将在最后一步显示";
    as_runs: "Stored as runs of equal registers", "按相等寄存器的游程存储";
    as_bits: "Stored in 6 bits each: four registers to three bytes", "每个占 6 位：四个寄存器占三个字节";
    run(name: &str, bytes: &str, len: &str, value: u8):
        "{name}, {bytes}: a run of {len} holding {value}", "{name}，{bytes}：连续 {len} 个寄存器的值为 {value}";
    highest: "The highest in each column", "每列的最大值";
    and_more(key: &str, more: u32): "{key} and {more} more", "{key} 及另外 {more} 个键";
    by_value: "Registers by value", "寄存器取值的分布";
    bar(count: &str, value: usize): "Registers that hold {value}: {count}", "值为 {value} 的寄存器：{count} 个";
    estimate: "Estimate", "估计值";
    sigma: "σ = 0.81%", "σ = 0.81%";
    confidence: "19 times in 20 the true count is within ±2σ", "真实数量约有 95% 的把握在 ±2σ 之内";
    sparse_size(size: &str, limit: &str): "Sparse: {size} of {limit} bytes", "稀疏编码：{size} / {limit} 字节";
    then_dense: "then dense", "超过则转为稠密";
    dense_size: "Dense: 12,304 bytes, however many it counts", "稠密编码：无论数多少都是 12,304 字节";
    above_zero: "a register above zero: the stronger the shade, the higher", "非零寄存器：颜色越浓，值越大";
    touched: "what the command touches", "命令涉及的部分";

    hashed(element: &str):
        "{element} is hashed to 64 bits, which look like tosses of a coin but are the same every time.",
        "{element} 被哈希成 64 位。它们看起来像抛硬币的结果，但每次都一样。";
    indexed(index: &str):
        "The lowest 14 bits choose one of the 16,384 registers: number {index}.",
        "最低 14 位从 16,384 个寄存器中选出一个：第 {index} 号。";
    tossed(zeros: &str, value: u8, odds: &str):
        "Reading on to the left, the first 1 comes after {zeros}, so its place is {value}. That is the element's value, and \
         one hash in {odds} has it.",
        "继续向左读，第一个 1 之前有 {zeros}，所以该元素的值为 {value}。每 {odds} 个哈希值中有一个如此。";
    offers(element: &str, value: u8, index: &str):
        "{element} offers {value} to register {index}", "{element} 给寄存器 {index} 带来的值是 {value}";
    rises(offer: &str, old: u8): "{offer}, which rises from {old}.", "{offer}，寄存器从 {old} 升高。";
    would_rise(offer: &str, old: u8): "{offer}, which would rise from {old}.", "{offer}，寄存器将从 {old} 升高。";
    stays(offer: &str, old: u8):
        "{offer}, which already holds {old} and keeps it.", "{offer}，而寄存器已经是 {old}，保持不变。";
    now_holds(offer: &str, value: u8): "{offer}, which now holds {value}.", "{offer}，寄存器现在是 {value}。";
    raised(elements: &str, registers: &str):
        "PFADD hashed {elements}, and {registers} rose.", "PFADD 哈希了 {elements}，{registers}升高了。";
    element: "element", "个元素";
    register: "register", "个寄存器";
    created: "PFADD made an empty HyperLogLog: one run of 16,384 zeros.", "PFADD 创建了空的 HyperLogLog：连续 16,384 个 0。";
    goes(from: &str, to: &str): " The estimate goes from {from} to {to}.", "估计值从 {from} 变为 {to}。";
    remains(count: &str): " The estimate stays at {count}.", "估计值仍为 {count}。";
    stands(count: &str): " The estimate is {count}.", "估计值为 {count}。";
    would_be(count: &str): " The estimate would be {count}. Nothing was added.", "估计值将为 {count}。没有添加任何元素。";
    outgrew(limit: &str):
        " The runs would have passed hll-sparse-max-bytes ({limit}), so the key became dense.",
        "游程将超过 hll-sparse-max-bytes（{limit}），所以这个键转为稠密编码。";
    too_high: " A run cannot hold more than 32, so the key became dense.", "游程存不下大于 32 的值，所以这个键转为稠密编码。";
    became_dense: " The key became dense.", "这个键转为稠密编码。";
    rewrote(command: &str): "{command} rewrote the string.", "{command} 改写了这个字符串。";

    tallied(zeros: &str):
        "The estimate needs only how many registers hold each value. {zeros} are still zero.",
        "估计时只需知道每个值各有多少个寄存器。还有 {zeros} 个为 0。";
    counted(count: &str):
        "From the registers PFCOUNT estimates {count}, and caches that in the header until a register rises.",
        "PFCOUNT 根据寄存器估计出 {count}，并把它缓存在头部，直到有寄存器升高。";
    from_cache(count: &str):
        "PFCOUNT answers {count} from the cache in the header, without reading a register.",
        "PFCOUNT 直接用头部的缓存回答 {count}，没有读取任何寄存器。";
    forged(count: &str): " The registers themselves say {count}.", "而寄存器本身给出的是 {count}。";
    begins(key: &str, count: &str):
        "The union starts as the registers of {key}, which count {count}.", "并集从 {key} 的寄存器开始，其估计值为 {count}。";
    joins(key: &str, own: &str, count: &str):
        "With {key} ({own}), each register keeps the higher value, and the union counts {count}.",
        "并入 {key}（{own}）：每个寄存器取较大值，并集的估计值为 {count}。";
    merged(count: &str, sum: &str, key: &str):
        "PFMERGE stores the highest of each register in {key}. It counts {count}, where the separate counts add up to \
         {sum}: a shared element raises the same register everywhere, so it counts once.",
        "PFMERGE 把每个寄存器的最大值存入 {key}。估计值为 {count}，而各自的估计值之和为 {sum}：\
         共有的元素在各处升高的是同一个寄存器，所以只算一次。";
    merged_unseen(count: &str, key: &str):
        "PFMERGE stores the highest of each register in {key}, which now counts {count}.",
        "PFMERGE 把每个寄存器的最大值存入 {key}，它现在的估计值为 {count}。";
    united(count: &str, sum: &str):
        "PFCOUNT takes the highest of each register and estimates {count}, where the separate counts add up to {sum}. \
         The union is not stored.",
        "PFCOUNT 取每个寄存器的最大值，估计出 {count}，而各自的估计值之和为 {sum}。并集不会被保存。";

    element_field: "Element", "元素";
    try_it: "Try without adding", "试一下，不添加";
    add: "Add", "添加";
    count: "Count", "计数";
    add_many: "Add 1,000", "添加 1,000 个";
    registers: "registers", "寄存器";
    band(count: &str, low: &str, high: &str):
        "Estimate {count}; 19 times in 20 the true count is between {low} and {high}",
        "估计值 {count}；真实数量约有 95% 的把握在 {low} 到 {high} 之间";
}
