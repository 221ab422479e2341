-- Makes wrk add one to a counter, and end with: answers, microseconds, errors.
wrk.method = "POST"
wrk.body = '["add",1]'

function done(summary)
  local failed = 0
  for _, kind in ipairs({"connect", "read", "write", "status", "timeout"}) do
    failed = failed + summary.errors[kind]
  end
  print(summary.requests, summary.duration, failed)
end
