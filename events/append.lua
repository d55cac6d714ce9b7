#!lua
-- Appends commits to a match, if it is still at the expected version and the command is new.
-- Lua does not roll back, so every check comes before the first write. The first line makes a full
-- Redis refuse the script before it starts. Events pass through as opaque text.
local log, answers, annex, feed = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local match, expected, command, answer, new_annex, channel = unpack(ARGV, 1, 6)
local due_sets = #KEYS - 4
local first_entry = 7 + due_sets

local earlier = redis.call('HGET', answers, command)
if earlier then return {'repeat', earlier} end

local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= expected .. '-0' then return {'conflict', ''} end

for i = first_entry, #ARGV, 3 do
  redis.call('XADD', log, ARGV[i] .. '-0', 'events', ARGV[i + 1], 'hashes', ARGV[i + 2])
end
if new_annex ~= '' then redis.call('SET', annex, new_annex) end
redis.call('HSET', answers, command, answer)
redis.call('XADD', feed, '*', 'match', match, 'version', ARGV[#ARGV - 2])
for i = 1, due_sets do
  local time = ARGV[6 + i]
  if time == '' then redis.call('ZREM', KEYS[4 + i], match) else redis.call('ZADD', KEYS[4 + i], time, match) end
end
redis.call('PUBLISH', channel, match)
return {'appended', answer}
