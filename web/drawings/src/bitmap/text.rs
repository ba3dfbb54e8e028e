//! The bitmap's words.

strings! {
    title: "Bitmap", "位图";
    caption:
        "A bitmap is an ordinary string read bit by bit. Offset 0 is the highest bit of the first byte, and the string grows with zeros to reach any bit that you set. Click a bit to flip it. The bytes are the same in C Redis.",
        "位图就是按位读取的普通字符串。偏移 0 是第一个字节的最高位；设置更远的位时，字符串会补零变长。点击任意一位即可翻转它。这些字节与 C 版 Redis 中的完全相同。";
    calendar_caption:
        "One bit for each day, at offset day − 1, so a month of sign-ins fits in four bytes. Redis stores only the bits: the calendar is one way to read them. Click a day to flip it with SETBIT.",
        "每天占一位，偏移是日期减 1，所以一个月的签到只需四个字节。Redis 只存这些位，日历只是其中一种读法。点击某一天，即可用 SETBIT 翻转它。";
    map_caption:
        "Each cell counts the 1s in an equal run of bits, row by row. Zeros take as much memory as ones, so a bitmap suits dense ids. Click a cell to spread it over a row, down to single bits.",
        "每个格子统计一段等长的位中有多少个 1，按行排列。0 和 1 占用同样多的内存，所以位图适合稠密的编号。点击格子可把它展开成一行，直到单个位。";
    stack_caption:
        "BITOP works down each column on its own. A shorter or missing source reads as zeros, and the result is as long as the longest.",
        "BITOP 对每一列单独运算。较短或不存在的源按 0 处理，结果与最长的源等长。";

    set_of(set: &str, bits: &str): "{set} of {bits} bits set", "{bits} 位中有 {set} 位为 1";
    counting: "counting…", "统计中…";
    byte: "byte", "字节";
    bytes: "bytes", "字节";
    bit: "bit", "位";
    day: "day", "天";
    byte_at(index: &str): "byte {index}", "字节 {index}";
    bit_at(offset: &str): "bit {offset}", "位 {offset}";
    unwritten: "past the end", "超出末尾";
    bit_hint(offset: u64, value: u8, flipped: u8):
        "Bit {offset} is {value}. Set it to {flipped}", "位 {offset} 是 {value}。把它设为 {flipped}";
    run_hint(first: &str, last: &str, count: &str): "Bits {first} to {last}: {count} set", "位 {first} 至 {last}：{count} 位为 1";
    no_bytes: "No bytes are stored here, so every bit reads as 0.", "这里没有存储任何字节，所以每一位都读作 0。";
    whole_string: "whole string", "整个字符串";
    byte_line(index: &str, bits: &str, value: &str): "Byte {index}: {bits}, {value}", "字节 {index}：{bits}，{value}";

    one: "1", "1";
    zero: "0", "0";
    touched: "read or written", "被读取或写入";
    signed_in: "signed in", "已签到";
    absent: "not signed in", "未签到";
    view: "View", "视图";
    as_bits: "Bits", "位";
    as_calendar: "Calendar", "日历";
    as_map: "Map", "密度图";
    offset: "Offset", "偏移";
    not_offset: "An offset is a whole number, from 0.", "偏移应是从 0 开始的整数。";
    zoom_in: "Finer cells", "格子更细";
    zoom_out: "Coarser cells", "格子更粗";
    each_cell(size: &str): "each cell is {size}", "每格 {size}";
    ones_in_cell: "1s in a cell", "每格中 1 的个数";

    month: "Month", "月份";
    show_month: "Show", "显示";
    earlier: "Previous month", "上个月";
    later: "Next month", "下个月";
    not_month: "Write a month as yyyyMM, from 197001 to 219912.", "请按 yyyyMM 填写月份，范围是 197001 至 219912。";
    months:
        "January February March April May June July August September October November December",
        "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月";
    weekdays: "Mon Tue Wed Thu Fri Sat Sun", "一 二 三 四 五 六 日";
    month_of_year(month: &str, year: u32): "{month} {year}", "{year}年{month}";
    today: "today", "今天";
    sign_in(day: u64, offset: u64): "Day {day}, bit {offset}: not signed in. Sign in", "{day} 日（位 {offset}）：未签到。点击签到";
    sign_out(day: u64, offset: u64): "Day {day}, bit {offset}: signed in. Undo", "{day} 日（位 {offset}）：已签到。点击撤销";
    days_in: "days signed in", "签到天数";
    longest: "longest streak", "最长连续";
    until_today: "streak to today", "连续至今";
    first_day: "first day", "首次签到";
    streak_line(first: u64, last: u64): "Signed in from day {first} to day {last}", "{first} 日至 {last} 日连续签到";
    day_line(day: u64): "Signed in on day {day}", "{day} 日签到";
    stored: "as stored", "实际存储";
    strays(count: &str): "{count} more set past the month's end", "月末之后还有 {count} 位为 1";

    located(offset: &str, byte: &str, bit: u64):
        "Offset {offset} is {byte} × 8 + {bit}: byte {byte}, bit {bit} from the left. There is nothing to search.",
        "偏移 {offset} = {byte} × 8 + {bit}，即字节 {byte} 左起的位 {bit}，无需查找。";
    located_day(offset: u64, day: u64):
        "Offsets count from 0 and days from 1, so offset {offset} stands for day {day}.", "偏移从 0 数起，日期从 1 数起，所以偏移 {offset} 代表 {day} 日。";
    made(len: &str): "The key is new: it starts as {len} of zeros.", "这是新键：先建立 {len}，全部为 0。";
    grown(old: &str, new: &str): "The string grew from {old} to {new}, padded with zeros.", "字符串补零，从 {old}增长到 {new}。";
    flipped(offset: &str, new: i64, old: i64):
        "SETBIT set bit {offset} to {new}, and replied with what it was: {old}.", "SETBIT 把位 {offset} 设为 {new}，并返回它原来的值 {old}。";
    unflipped(offset: &str, old: i64):
        "Bit {offset} was {old} already, so SETBIT left it and replied {old}.", "位 {offset} 本来就是 {old}，SETBIT 没有改动它，返回 {old}。";
    got(offset: &str, value: i64): "GETBIT read bit {offset}: it is {value}.", "GETBIT 读取位 {offset}：它是 {value}。";
    got_nothing(offset: &str):
        "Bit {offset} is past the end, where every bit reads as 0. Reading does not grow the string.",
        "位 {offset} 在末尾之后，那里的位都读作 0。读取不会让字符串变长。";
    left(command: &str, len: &str): "{command} left a string of {len}.", "{command} 之后，字符串有 {len}。";

    whole(command: &str, last: &str):
        "With no range, {command} takes the whole string: bits 0 to {last}.", "没有给出范围，{command} 处理整个字符串：位 0 至 {last}。";
    in_bytes(start: &str, end: &str, first: &str, last: &str):
        "The range {start} to {end} is in bytes, both ends included: here, bits {first} to {last}.",
        "范围 {start} 至 {end} 以字节计，包含两端：在这里是位 {first} 至 {last}。";
    in_bits(start: &str, end: &str, first: &str, last: &str):
        "The range {start} to {end} is in bits, both ends included: here, bits {first} to {last}.",
        "范围 {start} 至 {end} 以位计，包含两端：在这里是位 {first} 至 {last}。";
    backwards: " A negative number counts from the end.", "负数表示从末尾倒数。";
    no_range(command: &str, reply: i64):
        "The range holds no bits of this string, so {command} replied {reply}.", "这个范围不包含字符串的任何位，所以 {command} 返回 {reply}。";
    tallied(byte: &str, ones: u32, sum: u32): "Byte {byte} adds {ones}, which makes {sum}.", "字节 {byte} 有 {ones} 个 1，累计 {sum} 个。";
    counted(first: &str, last: &str, count: &str):
        "BITCOUNT counted the 1s from bit {first} to bit {last}: {count}.", "BITCOUNT 统计了位 {first} 至 {last} 中的 1：共 {count} 个。";
    passed(first: &str, last: &str, bit: &str):
        "Bits {first} to {last} hold no {bit}. The search passes them whole bytes at a time.", "位 {first} 至 {last} 中没有 {bit}，查找按整字节跳过它们。";
    found(bit: &str, first: &str, offset: &str):
        "From bit {first}, the first {bit} is at offset {offset}. BITPOS stops there, and always replies in bits from the string's start.",
        "从位 {first} 起，第一个 {bit} 在偏移 {offset}。BITPOS 到此为止，返回值总是从字符串开头算起的位偏移。";
    found_day(bit: &str, offset: u64, day: u64):
        "BITPOS found the first {bit} at offset {offset}, which is day {day}.", "BITPOS 在偏移 {offset} 找到第一个 {bit}，也就是 {day} 日。";
    found_beyond(offset: &str):
        "Every bit searched is 1. With no end given, the string is taken to go on in zeros, so BITPOS replied {offset}.",
        "查找过的位全是 1。没有给出终点时，字符串之后被视为全是 0，所以 BITPOS 返回 {offset}。";
    not_found(bit: &str, first: &str, last: &str):
        "There is no {bit} from bit {first} to bit {last}, so BITPOS replied -1.", "位 {first} 至 {last} 中没有 {bit}，所以 BITPOS 返回 -1。";

    field_at(kind: &str, offset: &str): "The {kind} at bit {offset}", "位 {offset} 处的 {kind}";
    field_read(field: &str, bits: &str, value: i64): "{field} is {bits} in binary, which is {value}.", "{field} 的二进制是 {bits}，即 {value}。";
    negative: " Its first bit is 1, so it is negative.", "最高位是 1，所以是负数。";
    field_set(field: &str, old: i64, new: i64):
        "{field} was {old}, which is the reply, and is now {new}.", "{field} 原为 {old}（这就是返回值），现在是 {new}。";
    field_added(field: &str, old: i64, amount: i64, new: i64):
        "{field} was {old}. Adding {amount} makes it {new}, which is the reply.", "{field} 原为 {old}，加 {amount} 得 {new}，这就是返回值。";
    unfit(field: &str, min: i64, max: i64, wanted: &str):
        "{field} holds {min} to {max}, so {wanted} does not fit.", "{field} 只能表示 {min} 至 {max}，放不下 {wanted}。";
    wrapped(new: i64): " WRAP keeps the low bits: {new}.", "WRAP 只保留低位，得 {new}。";
    saturated(new: i64): " SAT stops at a limit: {new}.", "SAT 停在边界值 {new}。";
    failed(old: i64): " FAIL leaves it at {old} and replies nil.", "FAIL 让它保持 {old}，并返回 nil。";
    streak(days: &str, day: u64):
        " The 1s at its end are the streak up to day {day}: {days}.", "末尾连续的 1 就是截至 {day} 日的连续签到：{days}。";
    fields_done(command: &str, count: usize, replies: &str):
        "{command} ran {count} operations in order, as one atomic command, and replied {replies}.",
        "{command} 在一条原子命令中依次执行了 {count} 个操作，返回 {replies}。";

    lined_up: "The sources are lined up at bit 0. Past its end, each reads as zeros.", "各个源从位 0 对齐；超出各自末尾的部分按 0 处理。";
    combined_byte(byte: &str, rule: &str): "Byte {byte}: a column gives 1 {rule}.", "字节 {byte}：{rule}，该列得 1。";
    combined(operator: &str, len: &str, rule: &str):
        "BITOP {operator} stored {len}, with a 1 {rule}.", "BITOP {operator} 存入了 {len}：{rule}，结果就是 1。";
    and: "where every source has a 1", "所有源都是 1 时";
    or: "where any source has a 1", "任一个源是 1 时";
    xor: "where an odd number of sources have a 1", "有奇数个源是 1 时";
    not: "where the source has a 0", "源是 0 时";
    diff: "where the first source has a 1 and no other does", "第一个源是 1 且其余都是 0 时";
    diff1: "where the first source has a 0 and another has a 1", "第一个源是 0 且其余至少一个是 1 时";
    andor: "where the first source has a 1 and so does another", "第一个源是 1 且其余至少一个是 1 时";
    only_one: "where exactly one source has a 1", "恰好一个源是 1 时";
    more_sources(count: usize): "and {count} more", "另有 {count} 个";
}
