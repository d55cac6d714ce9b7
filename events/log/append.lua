-- Carries out a command's writes, if the command is new and each log still ends with the expected hash.
-- Lua does not roll back, so every check comes before the first write. Events pass through as opaque text.
-- append.py adds the first line, which says whether a full Redis refuses the script before it starts.
--
-- KEYS: the receipts, each log, then every other key that is written.
-- ARGV: the command's id, its receipt, the number of logs, each log's expected hash, then the writes.
-- A write is a Redis command, after the number of its words. The XADDs that store the events come first.
local command, receipt, logs = ARGV[1], ARGV[2], tonumber(ARGV[3])

local earlier = redis.call('HGET', KEYS[1], command)
if earlier then return earlier end

for i = 1, logs do
  -- A log's last hash ends the `hashes` field of its last entry.
  local last = redis.call('XREVRANGE', KEYS[1 + i], '+', '-', 'COUNT', 1)[1]
  -- Of an archived log, the receipts have the end of that hash. See `archived_field`.
  local ending = last and string.sub(last[2][4], -64)
    or redis.call('HGET', KEYS[1], string.match(KEYS[1 + i], '}:(.*)'))
    or string.rep('0', 64)
  if string.sub(ARGV[3 + i], -#ending) ~= ending then return false end
end

local at = 4 + logs
while at <= #ARGV do
  local words = tonumber(ARGV[at])
  -- A refused PUBLISH must not leave the events stored and their receipt not.
  local call = ARGV[at + 1] == 'PUBLISH' and redis.pcall or redis.call
  call(unpack(ARGV, at + 1, at + words))
  at = at + 1 + words
end
redis.call('HSET', KEYS[1], command, receipt)
return 1
