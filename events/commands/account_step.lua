-- One change to a player's keys: all of it if its conditions hold, or else none. See account_steps.py.
local profile, tokens, erased = KEYS[1], KEYS[2], KEYS[#KEYS]
local step = cjson.decode(ARGV[1])

local exists = redis.call('HEXISTS', profile, 'name') == 1
if not exists and (not step.creates or redis.call('EXISTS', erased) == 1) then return {'deleted'} end
if step.asked_by ~= '' and redis.call('HEXISTS', tokens, step.asked_by) == 0 then return {'signed out'} end
for field, value in pairs(step.expects) do
  if (redis.call('HGET', profile, field) or '') ~= value then return {'changed'} end
end
if step.most_tokens > 0 and redis.call('HLEN', tokens) >= step.most_tokens then return {'full'} end

local revoked = {}
if step.signs_out or step.erases then
  for _, token in ipairs(redis.call('HKEYS', tokens)) do
    if token ~= step.asked_by then
      redis.call('HDEL', tokens, token)
      revoked[#revoked + 1] = token
    end
  end
end
if step.erases then
  redis.call('DEL', unpack(KEYS))
  redis.call('SET', erased, 1)
end
for _, key in ipairs(KEYS) do
  for field, value in pairs(step.writes[key] or {}) do redis.call('HSET', key, field, value) end
end
return {'done', unpack(revoked)}
