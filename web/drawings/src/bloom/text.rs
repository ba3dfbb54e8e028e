//! The Bloom filter's words.

strings! {
    title: "Bloom filter", "布隆过滤器";
    caption:
        "It keeps no items, only the bits that their hashes chose, so it can say “surely not” or “probably”. A full \
         layer is followed by a stricter one. Theory takes the probes to be independent, so a small filter errs more. \
         The bits and the size are the same as RedisBloom's.",
        "它不保存元素，只保存元素的哈希值选中的那些位，所以只能回答“一定没有”或“可能有”。一层满了，就再加一层更严格的。\
         理论值假定各次探测相互独立，所以小过滤器的实际误判会更多。图中的位和大小与 RedisBloom 的相同。";
    item: "item", "个元素";
    layer: "layer", "层";
    bit: "bit", "位";
    probe: "probe", "次探测";
    name: "made-up name", "个编造的名字";
    layers: "layers", "层";
    heading(layer: u32): "Layer {layer}", "第 {layer} 层";
    load(items: &str, capacity: &str): "{items} of {capacity} items", "{items} / {capacity} 个元素";
    shape(bits: &str, probes: &str): "{bits} · {probes}", "{bits} · {probes}";
    fill(percent: &str): "{percent} set", "{percent} 已置位";
    cell_span(bits: &str): " · {bits} a cell", " · 每格 {bits}";
    counting: "counting…", "正在统计…";
    unopened(layer: u32): "Layer {layer} is not open yet", "第 {layer} 层尚未开启";
    bit_number(bit: u64): "bit {bit}", "位 {bit}";
    one_bit(bit: &str, value: u8): "Bit {bit} is {value}", "第 {bit} 位是 {value}";
    stretch(first: &str, last: &str, percent: &str):
        "Bits {first} to {last}: about {percent} set", "第 {first} 至 {last} 位：约 {percent} 已置位";
    false_positives: "False positives, in theory", "理论误判率";
    one_in(count: &str): "1 in {count}", "1 / {count}";
    never: "none", "无";
    hardly: "< 1 in 10¹²", "低于 1 / 10¹²";
    made_for(rate: &str): "made for {rate}", "设计值 {rate}";
    surely_not: "surely not", "一定没有";
    probably: "probably", "可能有";
    falsely: "false positive", "误判";
    is_added: "added", "已添加";
    set_bit: "a set bit", "已置位";
    clear_bit: "a clear bit", "未置位";
    probed_bit: "a probe, and the bit that it read or set", "一次探测，及其读取或设置的位";

    hashed(item: &str):
        "{item} is hashed twice. In each layer, probe i looks at bit h₁ + i × h₂, cut to 64 bits, modulo the layer's size.",
        "{item} 被哈希两次。在每一层，第 i 次探测查看的位是 h₁ + i × h₂ 截取低 64 位后对该层位数取模。";
    probe_set(layer: u32, nth: usize, bit: &str):
        "Layer {layer}, probe {nth}: bit {bit} is set, so the search goes on.",
        "第 {layer} 层，探测 {nth}：第 {bit} 位是 1，继续。";
    probe_clear(layer: u32, nth: usize, bit: &str):
        "Layer {layer}, probe {nth}: bit {bit} is clear. Adding the item would have set it, so it is not in this layer.",
        "第 {layer} 层，探测 {nth}：第 {bit} 位是 0。添加过该元素就会把它置位，所以它不在这一层。";
    probe_last(layer: u32, nth: usize, bit: &str):
        "Layer {layer}, probe {nth}: bit {bit} is set too, and that was the last.",
        "第 {layer} 层，探测 {nth}：第 {bit} 位也是 1，这是最后一次探测。";
    opens(full: u32, layer: u32, capacity: &str):
        "Layer {full} was full, so layer {layer} opened, for {capacity} at half the error rate.",
        "第 {full} 层已满，于是开启第 {layer} 层，可容纳 {capacity}，误判率减半。";
    absent(item: &str):
        "{item} was surely never added: in every layer, one of its bits is clear.",
        "{item} 一定没有添加过：在每一层，它都有一位是 0。";
    present(item: &str, layer: u32):
        "{item} was probably added: all its bits in layer {layer} are set, though other items could have set them.",
        "{item} 可能添加过：它在第 {layer} 层的位全是 1，但也可能是别的元素置位的。";
    known(item: &str, layer: u32):
        "{item} seems to be there already, as all its bits in layer {layer} are set, so it changes nothing.",
        "{item} 在第 {layer} 层的位全是 1，看起来已经存在，所以不作改动。";
    put(item: &str, bits: &str, layer: u32):
        "{item} is new, and sets {bits} in layer {layer}.", "{item} 是新元素，在第 {layer} 层置位了 {bits}。";
    put_unseen(item: &str, layer: u32):
        "{item} was new, and its bits in layer {layer} are now set.", "{item} 是新元素，它在第 {layer} 层的位现已全部置位。";
    refused(item: &str): "{item} is new, but the filter has no room for it.", "{item} 是新元素，但过滤器已经容纳不下。";
    added_many(command: &str, new: &str, all: &str):
        "{command} found {new} of {all} to be new, and set their bits.", "{command} 发现 {all}中有 {new} 个是新的，并为它们置位。";
    tested_many(command: &str, found: &str, all: &str):
        "{command} says “probably” to {found} of {all}, and “surely not” to the rest.",
        "{command} 对 {all}中的 {found} 个回答“可能有”，对其余的回答“一定没有”。";
    reserved(capacity: &str, rate: &str, bits: &str, probes: &str):
        "To hold {capacity} and err on at most {rate}, the first layer takes {bits}, with {probes} for each item.",
        "为容纳 {capacity}且误判率不超过 {rate}，第一层需要 {bits}，每个元素 {probes}。";
    hunting(names: &str): "Looking for a false positive: {names} tried so far…", "正在寻找误判：已试过 {names}…";
    blank: "No bit is set, so there can be no false positive. Add some items first.", "还没有任何位被置位，不可能误判。请先添加一些元素。";
    gave_up(names: &str):
        "No further false positive after {names}. A fuller filter errs more often.",
        "试过 {names}，没有找到新的误判。过滤器越满，越容易误判。";
    caught(item: &str, layer: u32):
        "{item} is a real false positive: other items set all its bits in layer {layer}. Its name comes from a digest \
         of the present bits, so it did not exist when they were set.",
        "{item} 是真正的误判：它在第 {layer} 层的位全是别的元素置位的。这个名字由当前所有位的摘要生成，置位之时它还不存在。";
    took(found: u32, names: &str): " Found {found} in {names}.", "在 {names}中找到 {found} 个。";

    item_field: "Item", "元素";
    test: "Test", "查询";
    add: "Add", "添加";
    add_many(items: &str): "Add {items}", "添加 {items}";
    hunt: "Find a false positive", "寻找一个误判";
    hunt_on: "Find another", "再找一个";
    confirm: "Confirm with BF.EXISTS", "用 BF.EXISTS 验证";
    stop: "Stop", "停止";
}
