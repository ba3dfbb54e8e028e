// Places for numbers that the command table cannot point to. Each is marked `_`.

const lines = (text) => text.trim().split(/\s*\n\s*/);

export const UNTYPED = lines(`
  ACL DRYRUN default EVAL script _ key
  BITFIELD key GET i8 _ OVERFLOW SAT INCRBY i64 0 _
  COMMAND GETKEYS EVAL script _ key
  COMMAND GETKEYS MSETEX _ key value
  DEBUG HTSTATS _
  DEBUG QUICKLIST list _
  DEBUG QUICKLIST-PACKED-THRESHOLD _
  REPLCONF listening-port _
  REPLCONF rdb-only _
`);

/** Real Redis would fill its memory, draw its own picture, or itself cut the number of keys to 32 bits. */
export const UNTYPED_OURS_ALONE = lines(`
  COMMAND GETKEYS LMPOP _ key LEFT
  COMMAND GETKEYSANDFLAGS ZUNIONSTORE out _ key
  DEBUG POPULATE _ key _
  LOLWUT VERSION _ _ _
`);

export const BLOCKING = lines(`
  BLPOP key _
  BRPOPLPUSH key other _
  BLMPOP _ 1 key LEFT
  BZPOPMIN key _
  XREAD BLOCK _ STREAMS key $
  WAIT 1 _
  WAITAOF 0 1 _
  CLIENT PAUSE _
`);

/** `s` is a short string and `t` a short list. */
export const LUA = lines(`
  _ % _
  math.abs((_) ^ (_))
  _ .. ''
  t[_], rawget(t, _)
  next(t, _)
  select(_, 1, 2, 3)
  unpack(t, _, _)
  tonumber('11', _)
  tonumber('_')
  error('x', _)
  s:byte(_, _)
  s:sub(_, _)
  s:find('l', _)
  s:find('l', _, true)
  s:match('()l', _)
  s:gsub('l', 'x', _)
  s:gsub('l', {l = _})
  string.char(_)
  string.format('%d %i %x %o %u', _, _, 1, 1, 1)
  string.format('%c%x', _, _)
  string.format('%5.2f %e %g %s', _, _, 1, 1)
  string.format('%_d', 1)
  table.concat(t, ',', _, _)
  table.remove(t, _)
  table.maxn({[_] = 1})
  math.floor(_), math.ceil(_), math.modf(_)
  math.fmod(_, _)
  math.frexp(_)
  math.ldexp(_, _)
  math.randomseed(_), math.random(100)
  math.randomseed(1), math.random(_)
  math.randomseed(1), math.random(_, _)
  bit.tobit(_), bit.bswap(_)
  bit.lshift(_, _)
  bit.arshift(_, _)
  bit.rol(_, _)
  bit.tohex(_, _)
  struct.pack('>i4', _), struct.pack('<I8', _), struct.pack('b', _)
  struct.pack('l', _), struct.pack('T', _), struct.pack('f', _)
  struct.unpack('b', s, _)
  struct.unpack('c_', s)
  struct.unpack('bc0', struct.pack('b', _) .. s)
  struct.unpack('dc0', struct.pack('d', _) .. s)
  struct.size('c_c_')
  struct.size('!_bi_')
  struct.pack('c_', s)
  cjson.encode(_), cjson.encode({[_] = 1})
  cjson.decode('_')
  cjson.new().encode_max_depth(_)
  cjson.new().decode_max_depth(_)
  cjson.new().encode_number_precision(_)
  cjson.new().encode_sparse_array(true, _, _)
  cmsgpack.pack(_), cmsgpack.pack({[_] = 1})
  cmsgpack.unpack(cmsgpack.pack(_))
  cmsgpack.unpack_one(s, _)
  cmsgpack.unpack_limit(s, _, _)
  redis.call('echo', _), redis.call('echo', -(_))
  redis.setresp(_)
  redis.set_repl(_)
  redis.log(_, '')
`);

/** Real Redis would fill its memory, or loop for minutes. */
export const LUA_OURS_ALONE = lines(`
  #s:rep(_)
  #(''):rep(_)
  table.insert(t, _, 1)
  collectgarbage('step', _)
  (function() local c = cjson.new() c.encode_sparse_array(false, 0) return #c.encode({[_] = 1}) end)()
`);
