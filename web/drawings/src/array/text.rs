//! What the array's drawing says.

strings! {
    title: "Array", "数组";
    value: "value", "个值";
    slice: "slice", "个分片";
    length(span: &str): "length {span}", "长度 {span}";
    caption(size: &str):
        "An index's high bits name a slice of {size} places, and only slices that hold something exist. Glasskey finds one \
         in a B-tree and keeps its values as a sorted list. C Redis finds it in a directory, and keeps it sparse (a short \
         sorted list) or dense (a cell for each offset): the dashed row is that layout, as ARINFO reports it.",
        "下标的高位指定一个有 {size} 个位置的分片，只有存了值的分片才存在。Glasskey 用 B 树查找分片，并把其中的值存成有序列表。\
         C 版 Redis 用目录查找，分片或为稀疏（短的有序列表），或为稠密（每个偏移一格）：虚线一行就是那种布局，与 ARINFO 的报告一致。";
    stored: "stored", "实际存储";
    in_redis: "C Redis's layout", "C 版 Redis 的布局";
    touched: "this command", "本条命令";

    index(index: &str): "index {index}", "下标 {index}";
    slice_number(number: &str): "slice {number}", "分片 {number}";
    slice_heading(number: &str): "Slice {number}", "分片 {number}";
    offset(offset: u32): "offset {offset}", "偏移 {offset}";
    sparse: "sparse", "稀疏";
    dense: "dense", "稠密";
    not_stored: "not stored", "未存储";
    skipped(slices: &str): "{slices} not stored", "{slices}未存储";
    more: "⋮ more slices", "⋮ 还有更多分片";
    ours: "Stored here: offsets and values, in order", "实际存储：按顺序排列的偏移和值";
    their_list(room: u32): "C Redis: sparse, a list with room for {room}", "C 版 Redis：稀疏，可容纳 {room} 项的列表";
    their_window(first: u32, last: u32):
        "C Redis: dense, cells for offsets {first}–{last}", "C 版 Redis：稠密，偏移 {first}–{last} 各占一格";
    go(index: &str): "Go to index {index}", "转到下标 {index}";

    splits(index: &str, shift: u32, number: &str, offset: u32):
        "Index {index} is cut in two: its low {shift} bits are offset {offset}, and the rest name slice {number}.",
        "下标 {index} 被分成两段：低 {shift} 位是偏移 {offset}，其余的位指定分片 {number}。";
    has_slice(number: &str, values: &str): "Slice {number} exists, and holds {values}.", "分片 {number} 存在，其中有 {values}。";
    no_slice(number: &str): "There is no slice {number}: an empty stretch takes no memory.", "没有分片 {number}：空着的区间不占内存。";
    direct(offset: u32, position: u32):
        "The slice has no gaps up to offset {offset}, so one subtraction finds it, in cell {position}.",
        "分片在偏移 {offset} 之前没有空隙，做一次减法就能找到它：第 {position} 格。";
    beyond(offset: u32): "Offset {offset} is past the slice's last value, so it is empty.", "偏移 {offset} 在分片最后一个值之后，所以是空的。";
    compares(other: u32, offset: u32):
        "The slice has gaps, so it takes a binary search, which first compares offset {offset} with {other}.",
        "分片中有空隙，需要二分查找：先把偏移 {offset} 与 {other} 比较。";
    compares_next(other: u32, offset: u32): "The search compares {offset} with {other}.", "接着比较 {offset} 与 {other}。";
    narrows: " They match, but this search stops only when one cell is left.", "两者相等，但这种查找要缩小到只剩一格才停。";
    holds(index: &str, value: &str): "Index {index} holds “{value}”.", "下标 {index} 的值是“{value}”。";
    now_holds(index: &str, value: &str): "Index {index} now holds “{value}”.", "下标 {index} 的值现在是“{value}”。";
    is_empty(index: &str): "Index {index} is empty.", "下标 {index} 是空的。";
    emptied(index: &str): "Index {index} was emptied. Later values keep their indexes.", "下标 {index} 已清空，其他值的下标不变。";
    walks(command: &str, low: &str, high: &str):
        "The range of {command} is {low} to {high}. Only the slices that exist in it need a visit.",
        "{command} 的范围是 {low} 到 {high}，只需访问其中存在的分片。";
    gained(values: &str): "The array gained {values}.", "数组多了 {values}。";
    lost(values: &str): "The array lost {values}.", "数组少了 {values}。";
    made(number: &str): "Slice {number} was made for it.", "为它新建了分片 {number}。";
    freed(number: &str): "Slice {number} held nothing more, and was freed.", "分片 {number} 已空，被释放了。";
    turns_dense(room: u32):
        "In C Redis the slice has outgrown its list, and turns dense: a window of {room} cells.",
        "在 C 版 Redis 中，列表已放不下，分片转为稠密：一个 {room} 格的窗口。";
    turns_sparse: "In C Redis so few values go back to a sparse list.", "在 C 版 Redis 中，值这么少时会转回稀疏列表。";
    widens(from: u32, to: u32):
        "In C Redis the window grows from {from} cells to {to}.", "在 C 版 Redis 中，窗口从 {from} 格扩大到 {to} 格。";
    cursor(index: &str): "The insert cursor is at {index}.", "插入游标位于 {index}。";

    index_field: "Index", "下标";
    value_field: "Value", "值";
    find: "Find", "查找";
    set: "Set or overwrite", "设置或覆盖";
    delete: "Delete", "删除";
    bad_index: "An index is a whole number from 0 to 18446744073709551614.", "下标是 0 到 18446744073709551614 之间的整数。";
    earlier: "Earlier slices", "前面的分片";
    later: "Later slices", "后面的分片";
}
