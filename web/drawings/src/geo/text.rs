//! The map's strings.

strings! {
    title: "Geo", "地理位置";
    caption:
        "A place is a member of a sorted set whose score is its 52-bit geohash, so a cell of the map is a range of scores. The grid is of longitude and latitude; the scale holds along its middle.",
        "每个地点是有序集合的一个成员，分数是它的 52 位 geohash，所以地图上的一个格子就是一段分数范围。网格是经纬线，比例尺在图的中线上准确。";
    counted: " Shading counts every place; it is no sample.", "色块统计了全部地点，不是抽样。";
    key: " A label such as 2 · 3/5 marks the second cell read: of 5 places measured there, 3 were inside.", "标注 2 · 3/5 表示第 2 个读取的格子：测量了 5 个地点，3 个在范围内。";
    sampled(stride: &str): " The marks are a sample, one in {stride}; the counts are exact.", "图中的点是抽样（每 {stride} 个取 1 个），计数是精确的。";
    place: "place", "个地点";
    cell: "cell", "个格子";
    a_place: "a place", "地点";
    nested: "its cells, each a quarter of the last", "它所在的格子，逐级缩为四分之一";
    nothing_here: "No places are marked in this part of the map.", "地图的这一部分没有标出地点。";
    denser: "more places", "地点更密";
    inside: "● inside", "● 在范围内";
    outside: "× measured, outside", "× 测量后在范围外";
    surplus: "○ inside, left out by COUNT", "○ 在范围内，但被 COUNT 舍去";
    read: "cell that is read", "读取的格子";
    skipped: "skipped", "跳过";
    longitude: "lon", "经度";
    latitude: "lat", "纬度";
    score: "score", "分数";
    compass: "W E S N", "W E S N";
    quarters: "south-west north-west south-east north-east", "西南 西北 东南 东北";

    frame: "Frame", "取景";
    cells: "Cells", "格子";
    shape: "Shape", "形状";
    all: "All places", "全部地点";
    centre: "Member, or longitude latitude", "成员，或“经度 纬度”";
    size: "Size, km", "大小（km）";
    by_radius: "Trace a circle", "追踪圆形搜索";
    by_box: "Trace a box", "追踪矩形搜索";
    bad_size: "The size is a number of kilometres, such as 5.", "大小必须是公里数，例如 5。";
    bad_point: "Longitude runs from -180 to 180, and latitude from -85.05 to 85.05.", "经度范围是 -180 到 180，纬度范围是 -85.05 到 85.05。";
    search_here(point: &str): "{point}. Click to trace a search here.", "{point}。点击可追踪此处的搜索。";
    patch(places: &str, point: &str): "{places} around {point}", "{point} 附近有 {places}";
    located(member: &str, point: &str): "{member}: {point}", "{member}：{point}";
    away(place: &str, distance: &str, verdict: &str): "{place}, {distance} from the centre: {verdict}", "{place}，距中心 {distance}：{verdict}";

    circle(radius: &str): "a circle of radius {radius}", "半径 {radius} 的圆";
    rectangle(width: &str, height: &str): "a box of {width} by {height}", "{width} × {height} 的矩形";
    sized(shape: &str, depth: u32, width: &str, height: &str):
        "For {shape}, the map is halved {depth} times each way, into cells of about {width} by {height}. The centre's cell and its neighbours are the only ones considered.",
        "为了搜索{shape}，把地图沿两个方向各对半分 {depth} 次，得到约 {width} × {height} 的格子。只考虑中心所在的格子和它的邻格。";
    useless(cells: &str): "Of the nine, the search skips {cells} that the shape cannot reach.", "九个格子中有 {cells}不可能与形状相交，因此不会读取。";
    scanned(nth: usize, from: u64, to: u64): "Cell {nth} covers the scores from {from} up to {to}. ", "第 {nth} 个格子是从 {from} 到 {to} 的分数。";
    empty: "It is empty.", "它是空的。";
    measured(places: &str, inside: &str, outside: &str):
        "Measured {places}: {inside} inside, {outside} outside.", "测量了 {places}：{inside} 个在范围内，{outside} 个在范围外。";
    wrapped: " The cells wrap round the map, so this one lies out of the picture.", "格子在地图边缘会绕回另一侧，所以这个格子不在图中。";
    found(inside: &str, measured: &str, cells: &str, len: &str):
        "Found {inside}. The search read {cells}, and measured {measured} of the {len} in the key.",
        "找到 {inside}：键中共 {len} 个地点，只测量了 {cells}里的 {measured} 个。";
    nearest(count: &str): " COUNT keeps the nearest {count}.", "COUNT 只保留最近的 {count} 个。";
    farthest(count: &str): " COUNT keeps the farthest {count}.", "COUNT 只保留最远的 {count} 个。";
    stopped: " ANY stopped the search as soon as it had enough, so these need not be the nearest.", "ANY 让搜索在数量够了时立即停止，所以它们不一定是最近的。";
    counting: "Still measuring the places in the cells…", "正在测量格子里的地点……";

    halved(depth: u32, member: &str, quarter: &str, east: u64, north: u64, size: &str):
        "Halving {depth} of 26: {member} is in the {quarter} quarter, so longitude gives {east} and latitude {north}. That leaves {size}.",
        "第 {depth} 次对半分（共 26 次）：{member} 在{quarter}角，经度记 {east}，纬度记 {north}。剩下的范围是 {size}。";
    stored(member: &str, score: f64, point: &str):
        "{member} is stored as the score {score}: the bits of longitude and latitude in turn. It reads back as the middle of its last cell, {point}.",
        "{member} 存为分数 {score}：经度和纬度的比特交替排列。读出时得到最后一个格子的中心 {point}。";
    no_geohash(member: &str, score: f64, point: &str):
        "The score of {member}, {score}, is not that of a cell inside the map. It reads as {point}.",
        "{member} 的分数 {score} 不对应地图内部的格子，读出的位置是 {point}。";
    unchanged: " The command changed nothing.", "这条命令没有改变任何数据。";
    standard(hash: &str):
        " GEOHASH encodes that again, on a map that reaches the poles, at five bits a letter: {hash}.",
        "GEOHASH 再按延伸到两极的标准地图重新编码，每 5 位一个字符：{hash}。";
    apart(from: &str, to: &str, distance: &str):
        "Both scores are decoded, and the haversine formula gives the shortest way over a sphere: {distance} from {from} to {to}.",
        "先解码两个分数，再用半正矢公式算出球面上的最短距离：从 {from} 到 {to} 是 {distance}。";
    absent(member: &str): "{member} is not in the set, so it has no place.", "{member} 不在集合中，所以没有位置。";
}
