//! Seeded calls of Lua's libraries, on our engine and on a real server.

use glasskey_engine::random::Random;
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::Target;

/// Evaluates `ARGV[1]` and prints all its results, or its error.
const SHOW: &str = "
    local function show(value)
        if type(value) == 'string' then return string.format('%q', value) end
        if type(value) == 'number' then return value ~= value and 'nan' or string.format('%.17g', value) end
        if type(value) ~= 'table' then return tostring(value) end
        local parts = {}
        for key, item in pairs(value) do parts[#parts + 1] = show(key) .. '=' .. show(item) end
        return '{' .. table.concat(parts, ',') .. '}'
    end
    local function all(...) return select('#', ...) .. show({...}) end
    return all(pcall(assert(loadstring('return ' .. ARGV[1], '=case'))))";

const NUMBERS: &str = "0 1 2 3 -1 -2 7 10 31 32 -33 127 128 -129 255 256 65535 65536 2^31 -2^31 2^32+1 2^53 2^63 -2^63 \
    2^64 0.5 1.5 2.5 -0.1 1/3 1e-5 0.0001 99999.95 1e14 99999999999999.9 1e15 1e100 5e-324 1/0 -1/0 '12' '0x1f'";

struct Cases(Random);

impl Cases {
    fn pick(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split(' ').collect();
        words[self.0.below(words.len())].to_owned()
    }

    fn list(&mut self, most: usize, separator: &str, item: &dyn Fn(&mut Self) -> String) -> String {
        (0..self.0.below(most + 1)).map(|_| item(self)).collect::<Vec<_>>().join(separator)
    }

    /// A string literal made of some of these pieces, where `_` is a space.
    fn text(&mut self, most: usize, pieces: &str) -> String {
        format!("'{}'", self.list(most, "", &|cases| cases.pick(pieces)).replace('_', " "))
    }

    fn number(&mut self) -> String {
        match self.0.below(5) {
            0 => format!("{:e}", (self.0.unit() - 0.5) * 10f64.powi(self.0.below(40) as i32 - 20)),
            1 => (self.0.bits() as i64 >> self.0.below(64)).to_string(),
            _ => self.pick(NUMBERS),
        }
    }

    fn scalar(&mut self) -> String {
        match self.0.below(10) {
            0 => self.pick("nil true false cjson.null"),
            1..4 => self.text(5, r#"a b Z / " \\ \n \r \000 \031 \127 \200 1 0123456789abcdef"#),
            _ => self.number(),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        match self.0.below(if depth == 0 { 1 } else { 4 }) {
            0 | 1 => self.scalar(),
            2 => format!("{{{}}}", self.list(5, ",", &|cases| cases.value(depth - 1))),
            // rilua visits a table's scattered numbers in an order of its own, so such a key comes alone.
            _ if self.0.below(3) == 0 => format!("{{[{}]={}}}", self.pick("0 1 3 12 1.5 true"), self.value(depth - 1)),
            _ => {
                // It also differs on the place of a key that follows one set to nil.
                let field =
                    |cases: &mut Self| format!("{}={} or false", cases.pick("a b id name ttl"), cases.value(depth - 1));
                format!("{{{}}}", self.list(5, ",", &field))
            }
        }
    }

    fn pattern(&mut self) -> String {
        let subject = self.text(10, r"a a a b b ( ) 1 _ A . ] - \000 \200");
        let pieces = r"a a b . . %a %d %s %W %z %p %. [ab] [^a] [a-c] []] [%a-] * * + - ? ( ) (.) (a*) (.-) () ^ $ %1 %2 %b() %f[%w] [ ] %";
        let (pattern, start) = (self.text(5, pieces), self.pick("nil nil nil 0 2 -3 20"));
        match self.0.below(6) {
            0 => format!("string.find({subject},{pattern},{start},{})", self.pick("nil nil true")),
            1 => format!("string.match({subject},{pattern},{start})"),
            2 => format!(
                "(function() local t={{}} for a,b in ({subject}):gmatch({pattern}) do t[#t+1]={{a,b}} end return t end)()"
            ),
            3 => format!("string.gsub({subject},{pattern},{},{start})", self.text(3, "x %0 %1 %2 %% %")),
            4 => format!("string.gsub({subject},{pattern},{{a='A',b=false,[1]=2.5,['1']={{}}}})"),
            _ => format!("string.gsub({subject},{pattern},function(a,b) return b or #tostring(a) end)"),
        }
    }

    fn format(&mut self) -> String {
        let flags = self.list(2, "", &|cases| cases.pick("- + _ # 0")).replace('_', " ");
        let (width, precision) = (self.pick("  1 8 25"), self.pick("   . .0 .1 .3 .14 .20 .100"));
        let conversion = self.pick("c d i o u x X e E f g g G q s s % y ");
        // glibc drops the zeros of `%#g` when rounding carries into the exponent.
        let flags = if conversion.eq_ignore_ascii_case("g") { flags.replace('#', "") } else { flags };
        format!("string.format('<%{flags}{width}{precision}{conversion}>',{})", self.scalar())
    }

    fn json(&mut self) -> String {
        let pieces = r#"[ [ ] ] { } , , : "a": "b" " 1 -2.5e3 0 x1 . e - + _ true null nan Infinity \\ \\n \\u00e9 \\ud83d \\ude00 \000"#;
        match self.0.below(4) {
            0 => format!("cjson.encode({})", self.value(3)),
            1 => format!("cjson.decode(cjson.encode({}))", self.value(3)),
            2 => format!("cjson.decode({})", self.text(6, pieces)),
            _ => format!(r#"cjson.decode('"'..{}..'"')"#, self.text(3, pieces)),
        }
    }

    fn message_pack(&mut self) -> String {
        let bytes =
            r"\000 \001 \002 \129 \145 \146 \161 \192 \193 \195 \202 \204 \205 \208 \209 \210 \217 \218 \220 \222 \255";
        match self.0.below(4) {
            0 => format!("cmsgpack.pack({},{})", self.value(3), self.scalar()),
            1 => format!("cmsgpack.unpack(cmsgpack.pack({}))", self.value(3)),
            2 => format!("cmsgpack.unpack({})", self.text(8, bytes)),
            _ => format!("cmsgpack.unpack_limit({},{})", self.text(8, bytes), self.pick("0 1 2,1 0,2 -1 1,9")),
        }
    }

    fn structure(&mut self) -> String {
        let format = self.text(4, "b B h H l L T i I i3 I2 i9 f d x c c2 c0 s > > < ! !2 !3 _ z");
        let values = format!("{},{},{}", self.number(), self.number(), self.scalar());
        match self.0.below(4) {
            0 => format!("struct.size({format})"),
            1 => format!("struct.pack({format},{values})"),
            2 => format!("struct.unpack({format},struct.pack({format},{values}))"),
            _ => {
                format!("struct.unpack({format},{},{})", self.text(20, r"\000 \002 a \255"), self.pick("nil 1 2 0 30"))
            }
        }
    }

    fn standard(&mut self) -> String {
        let name = self.pick(
            "bit.tobit bit.tohex bit.bnot bit.band bit.bor bit.bxor bit.lshift bit.rshift bit.arshift bit.rol bit.ror \
             bit.bswap math.floor math.ceil math.fmod math.modf math.frexp math.ldexp math.max math.min math.sqrt \
             math.random math.randomseed string.sub string.byte string.char string.upper string.reverse string.len \
             tonumber tostring type select rawequal rawget assert error unpack next table.concat table.maxn table.remove",
        );
        let digits = "0 1 9 f x 0x . e p - + _ inf nan";
        match self.0.below(10) {
            0 => format!("tonumber({},{})", self.text(4, digits), self.pick("nil nil 2 16 36")),
            1 => format!("({})%({}),({})..''", self.number(), self.number(), self.number()),
            2 => {
                let items = self.list(20, ",", &|cases| cases.0.below(30).to_string());
                let order = self.pick("a%5<b%5 a>b a<=b");
                format!("(function(t) table.sort(t,function(a,b) return {order} end) return t end){{{items}}}")
            }
            _ if name == "tostring" || name == "error" => format!("{name}({})", self.scalar()),
            _ => format!(
                "{name}({})",
                self.list(3, ",", &|cases| cases.value(usize::from(name.contains(['p', 'x', 'w']))))
            ),
        }
    }
}

fn compare(case: fn(&mut Cases) -> String) {
    let count = std::env::var("LUA_CASES").map_or(1000, |count| count.parse().unwrap());
    let (mut cases, mut servers) = (Cases(Random::new(1)), [Target::Redis.start(), Target::Native.start()]);
    let mut differences = Vec::new();
    for _ in 0..count {
        let code = case(&mut cases);
        let [real, ours] = servers.each_mut().map(|server| match server.call("", &["EVAL", SHOW, "0", &code]) {
            Value::Bulk(text) => text.escape_ascii().to_string(),
            other => panic!("{code}: {other:?}"),
        });
        differences.extend((real != ours).then(|| format!("{code}\n  real: {real}\n  ours: {ours}\n")));
    }
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(12)].concat()
    );
}

#[test]
fn patterns() {
    compare(Cases::pattern);
}

#[test]
fn string_format() {
    compare(Cases::format);
}

#[test]
fn cjson() {
    compare(Cases::json);
}

#[test]
fn cmsgpack() {
    compare(Cases::message_pack);
}

#[test]
fn structs() {
    compare(Cases::structure);
}

#[test]
fn standard_functions() {
    compare(Cases::standard);
}
