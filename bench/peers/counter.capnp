# workerd's side of the HTTP workload. The harness gives it its socket.
using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "counter", worker = (
      modules = [(name = "counter.mjs", esModule = embed "counter.mjs")],
      compatibilityDate = "2026-12-01",
      durableObjectNamespaces = [(className = "Counter", uniqueKey = "counter", preventEviction = true)],
      durableObjectStorage = (inMemory = void),
      bindings = [(name = "COUNTERS", durableObjectNamespace = "Counter")],
    )),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "counter")],
);
