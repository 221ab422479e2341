-- The side of LuaJIT, and of Lua 5.4 with a count hook. Prints the nanoseconds and the answer.
local kernels = {}

local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end
kernels.fib = fib

function kernels.integers(n)
  local x = 0
  for i = 0, n - 1 do x = (x * 31 + i) % 1000003 end
  return x
end

function kernels.floats(n)
  local step, sum = 1 / n, 0.0
  for i = 0, n - 1 do
    local x = (i + 0.5) * step
    sum = sum + 4 / (x * x + 1)
  end
  return math.floor(sum * step * 1e9)
end

function kernels.lists(n)
  local items = {}
  for i = 1, 1024 do items[i] = 0 end
  for i = 0, n - 1 do
    local at = i * 7 % 1024 + 1
    items[at] = (items[at] + i) % 65536
  end
  return items[8]
end

local function build(depth) return depth > 0 and {build(depth - 1), build(depth - 1)} end
local function count(tree) return tree and count(tree[1]) + count(tree[2]) + 1 or 0 end
function kernels.trees(n)
  local sum = 0
  for _ = 1, n do sum = sum + count(build(14)) end
  return sum
end

function kernels.maps(n)
  local counts, size = {}, 0
  for i = 0, n - 1 do
    local key = i * 7919 % 1000 * 100003
    counts[key] = (counts[key] or 0) + 1
  end
  for _ in pairs(counts) do size = size + 1 end
  return counts[0] + size
end

function kernels.strings(n)
  local json, sum = require("cjson"), 0
  local find, sub = string.find, string.sub
  for id = n, 1, -1 do
    local text = json.encode({id = id, tags = "alpha,beta,gamma,delta", scores = {1, 2, id}})
    local tags, parts, from = json.decode(text).tags, {}, 1
    repeat
      local comma = find(tags, ",", from, true)
      parts[#parts + 1], from = sub(tags, from, comma and comma - 1), comma and comma + 1
    until not comma
    sum = sum + #table.concat(parts, " | ") + #text
  end
  return sum
end

local kernel, size = kernels[arg[1]] or dofile("bench/peers/shapes.lua")[arg[1]], tonumber(arg[2])
if jit then kernel(size) else debug.sethook(function() end, "", 10000) end
local start = os.clock()
local answer = kernel(size)
print(string.format("%.0f %.0f", (os.clock() - start) * 1e9, answer))
