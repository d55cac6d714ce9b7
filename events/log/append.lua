#!lua
-- Appends commits to a match, if it still ends with the expected hash and the command is new.
-- Lua does not roll back, so every check comes before the first write. The first line makes a full
-- Redis refuse the script before it starts. Events pass through as opaque text.
local log, answers, secrets, feed = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local match, expected, command, answer, new_secrets, channel, published = unpack(ARGV, 1, 7)
local due_sets = #KEYS - 4
local first_entry = 8 + due_sets

local earlier = redis.call('HGET', answers, command)
if earlier then return earlier end

-- The log's last hash ends its last entry's `hashes` field.
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and string.sub(last[2][4], -64) or string.rep('0', 64)) ~= expected then return false end

for i = first_entry, #ARGV, 3 do
  redis.call('XADD', log, ARGV[i] .. '-0', 'events', ARGV[i + 1], 'hashes', ARGV[i + 2])
end
if new_secrets ~= '' then redis.call('SET', secrets, new_secrets) end
redis.call('HSET', answers, command, answer)
redis.call('XADD', feed, '*', 'match', match, 'version', ARGV[#ARGV - 2])
for i = 1, due_sets do
  local time = ARGV[7 + i]
  if time == '' then redis.call('ZREM', KEYS[4 + i], match) else redis.call('ZADD', KEYS[4 + i], time, match) end
end
redis.call('PUBLISH', channel, published)
return 1
