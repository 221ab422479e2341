-- Both Luas' side of ../guests/shapes.sst.
local shapes = {}
local sqrt, byte_at = math.sqrt, string.byte

local function random(seed) return (seed * 75 + 74) % 65537 end

local function filled(count, value)
  local items = {}
  for i = 1, count do items[i] = value end
  return items
end

local function shuffled(n)
  local items, seed = {}, 0
  for i = 1, n do
    seed = random(seed)
    items[i] = seed
  end
  return items
end

local function digest(items)
  local sum = 0
  for i = 1, #items do sum = (sum * 31 + items[i]) % 1000003 end
  return sum
end

function shapes.nbody(n)
  local bodies = {{0.0, 0.0, 0.0, 0.0, 40.0}, {4.0, 0.0, 0.0, 3.0, 0.04}, {0.0, 8.0, -2.2, 0.0, 0.01},
                  {-13.0, 0.0, 0.0, -1.7, 0.002}, {0.0, -15.0, 1.6, 0.0, 0.002}}
  for _ = 1, n do
    for i = 1, #bodies do
      local body = bodies[i]
      local x, y, vx, vy = body[1], body[2], body[3], body[4]
      for j = 1, #bodies do
        local other = bodies[j]
        local dx, dy = other[1] - x, other[2] - y
        local square = dx * dx + dy * dy + 0.5
        local pull = other[5] * 0.01 / (square * sqrt(square))
        vx, vy = vx + dx * pull, vy + dy * pull
      end
      body[3], body[4] = vx, vy
    end
    for i = 1, #bodies do
      local body = bodies[i]
      body[1], body[2] = body[1] + body[3] * 0.01, body[2] + body[4] * 0.01
    end
  end
  return (math.modf(bodies[2][1] * 1e6))
end

function shapes.sieve(n)
  local is_prime, count = filled(n, true), 0
  for i = 2, n - 1 do
    if is_prime[i] then
      count = count + 1
      for multiple = i * i, n - 1, i do is_prime[multiple] = false end
    end
  end
  return count
end

function shapes.words(n)
  local words, counts, size = shuffled(2000), {}, 0
  for i = 1, #words do words[i] = "/usr/share/dictionary/" .. words[i] % 500 end
  local text, find, sub = table.concat(words, " ") .. " ", string.find, string.sub
  for _ = 1, n do
    local from = 1
    while from <= #text do
      local space = find(text, " ", from, true)
      local word = sub(text, from, space - 1)
      counts[word], from = (counts[word] or 0) + 1, space + 1
    end
  end
  for _ in pairs(counts) do size = size + 1 end
  return counts["/usr/share/dictionary/74"] + size
end

function shapes.search(n)
  local seen, frontier, waiting, depth, sum = filled(n, false), {0}, 1, 0, 0
  seen[1] = true
  while waiting > 0 do
    local found, count = {}, 0
    for i = waiting, 1, -1 do
      local node = frontier[i]
      sum = sum + depth
      for edge = 1, 3 do
        local to = (node * 3 + edge) % n
        if not seen[to + 1] then
          count = count + 1
          seen[to + 1], found[count] = true, to
        end
      end
    end
    frontier, waiting, depth = found, count, depth + 1
  end
  return sum
end

function shapes.records(n)
  local accounts, seed = {}, 0
  for i = 1, 100 do accounts[i] = {name = "somebody", balance = 0, visits = 0, is_active = true} end
  for _ = 1, n do
    seed = random(seed)
    local account = accounts[seed % 100 + 1]
    account.balance, account.visits = (account.balance + seed) % 1000003, account.visits + 1
  end
  return accounts[8].balance + accounts[8].visits
end

function shapes.parser(n)
  local text, sum, product, number = ("12 + 345 * 6 + 78 * 9 * 10 + 1+"):rep(100), 0, 1, 0
  for _ = 1, n do
    for i = 1, #text do
      local byte = byte_at(text, i)
      if byte >= 48 then
        number = number * 10 + byte - 48
      elseif byte ~= 32 then
        product, number = product * number, 0
        if byte == 43 then sum, product = (sum + product) % 1000003, 1 end
      end
    end
  end
  return sum
end

function shapes.indirect(n)
  local functions = {function(x, y) return x + y end, function(x) return x * 3 end,
                     function(x) return 65536 - x end, function(x, y) return x + y * 7 end}
  local x = 0
  for i = 0, n - 1 do x = functions[i % 4 + 1](x, i) % 65536 end
  return x
end

function shapes.sorting(n)
  local items = shuffled(n)
  table.sort(items)
  return digest(items)
end

local function sort(items, low, high)
  if low >= high then return end
  local pivot, edge = items[high], low
  for i = low, high do
    local item = items[i]
    if item <= pivot then
      items[i] = items[edge]
      items[edge], edge = item, edge + 1
    end
  end
  sort(items, low, edge - 2)
  return sort(items, edge, high)
end

function shapes.quicksort(n)
  local items = shuffled(n)
  sort(items, 1, n)
  return digest(items)
end

return shapes
