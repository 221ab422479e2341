%% Erlang/OTP's side of each workload. Prints the figure and the answer.
-module(workloads).
-behaviour(gen_server).
-export([main/1, init/1, handle_call/3, handle_cast/2, start_link/0]).

main([Name, Size]) ->
    logger:set_primary_config(level, none),
    {Figure, Answer} = run(list_to_atom(Name), list_to_integer(Size)),
    io:format("~w ~w~n", [Figure, Answer]),
    halt().

init(supervisor) ->
    {ok, {#{intensity => 100000000, period => 1}, [#{id => child, start => {workloads, start_link, []}}]}};
init(State) -> {ok, State}.

start_link() -> gen_server:start_link({local, child}, workloads, 0, []).

handle_call({add, N}, _, S) -> {reply, S + N, S + N};
handle_call({put, K, V}, _, S) -> M = S#{K => V}, {reply, map_size(M), M};
handle_call({set, S}, _, _) -> {reply, ok, S};
handle_call({ask, N}, _, To) -> {reply, times(N, fun(_) -> gen_server:call(To, {add, 1}) end), To};
handle_call(crash, _, _) -> exit(crash).

handle_cast({add, N}, S) -> {noreply, S + N};
handle_cast({hop, 0}, Next) -> finish ! 0, {noreply, Next};
handle_cast({hop, N}, Next) -> gen_server:cast(Next, {hop, N - 1}), {noreply, Next}.

start(State) -> {ok, Pid} = gen_server:start(workloads, State, []), Pid.

times(1, F) -> F(1);
times(N, F) -> F(N), times(N - 1, F).

timed(N, F) ->
    T = erlang:monotonic_time(nanosecond),
    Answer = F(),
    {(erlang:monotonic_time(nanosecond) - T) / N, Answer}.

run(call, N) -> P = start(0), timed(N, fun() -> times(N, fun(_) -> gen_server:call(P, {add, 1}) end) end);
run(request, N) -> P = start(start(0)), timed(N, fun() -> gen_server:call(P, {ask, N}, infinity) end);
run(ring, N) ->
    register(finish, self()),
    Last = start(0),
    First = lists:foldl(fun(_, Next) -> start(Next) end, Last, lists:seq(2, 1000)),
    gen_server:call(Last, {set, First}),
    timed(N, fun() -> gen_server:cast(First, {hop, N}), receive A -> A end end);
run(casts, N) ->
    P = start(0),
    timed(N, fun() -> times(N, fun(_) -> gen_server:cast(P, {add, 1}) end), gen_server:call(P, {add, 0}, infinity) end);
run(Put, N) when Put == put; Put == put_terminate ->
    P = start(maps:from_list([{K, 0} || K <- lists:seq(0, 99999)])),
    timed(N, fun() -> times(N, fun(I) -> gen_server:call(P, {put, I * 7919 rem 100000, I}) end) end);
run(start, N) -> timed(N, fun() -> times(N, fun(_) -> start(0) end), N end);
run(restart, N) ->
    {ok, _} = supervisor:start_link(workloads, supervisor),
    timed(N, fun() -> times(N, fun(_) -> try gen_server:call(child, crash) catch exit:_ -> first_answer() end end) end);
run(memory, N) ->
    Before = erlang:memory(total),
    times(N, fun(_) -> start(0) end),
    {(erlang:memory(total) - Before) / N, N};
run(latency, Spinners) ->
    times(Spinners, fun(_) -> spawn(fun Spin() -> Spin() end) end),
    P = start(0),
    Times = [element(1, timed(1, fun() -> gen_server:call(P, {add, 1}) end)) || _ <- lists:seq(1, 500)],
    {lists:nth(495, lists:sort(Times)), gen_server:call(P, {add, 0})};
run(compile, N) ->
    Body = lists:join(",", [io_lib:format("X~w = X~w * 3 + ~w", [I, I - 1, I]) || I <- lists:seq(1, 16)]),
    Texts = ["-module(m).", "-export([f/1]).", lists:flatten(["f(X0) -> ", Body, ", X16."])],
    Load = fun(_) ->
        Forms = [element(2, erl_parse:parse_form(element(2, erl_scan:string(T)))) || T <- Texts],
        {ok, m, Code} = compile:forms(Forms),
        code:purge(m),
        code:load_binary(m, "m", Code),
        m:f(1)
    end,
    Load(0),
    timed(N, fun() -> times(N, Load) end);
run(Kernel, N) -> kernel(Kernel, N), timed(1, fun() -> kernel(Kernel, N) end).

first_answer() -> try gen_server:call(child, {add, 1}) catch exit:_ -> erlang:yield(), first_answer() end.

kernel(fib, N) -> fib(N);
kernel(integers, N) -> integers(0, N, 0);
kernel(floats, N) -> trunc(floats(0, N, 1.0 / N, 0.0) * (1.0 / N) * 1.0e9);
kernel(lists, N) -> array:get(7, lists(0, N, array:new(1024, {default, 0})));
kernel(trees, N) -> lists:sum([count(build(14)) || _ <- lists:seq(1, N)]);
kernel(maps, N) -> M = maps(0, N, #{}), map_get(0, M) + map_size(M);
kernel(strings, N) -> strings(N, 0);
kernel(Shape, N) -> shapes:Shape(N).

fib(N) when N < 2 -> N;
fib(N) -> fib(N - 1) + fib(N - 2).

integers(N, N, X) -> X;
integers(I, N, X) -> integers(I + 1, N, (X * 31 + I) rem 1000003).

floats(N, N, _, Sum) -> Sum;
floats(I, N, Step, Sum) when is_float(Step), is_float(Sum) ->
    X = (I + 0.5) * Step,
    floats(I + 1, N, Step, Sum + 4.0 / (X * X + 1.0)).

lists(N, N, A) -> A;
lists(I, N, A) -> At = (I * 7) band 1023, lists(I + 1, N, array:set(At, (array:get(At, A) + I) band 65535, A)).

build(0) -> null;
build(D) -> {build(D - 1), build(D - 1)}.
count({L, R}) -> count(L) + count(R) + 1;
count(null) -> 0.

maps(N, N, M) -> M;
maps(I, N, M) -> K = I * 7919 rem 1000 * 100003, maps(I + 1, N, M#{K => maps:get(K, M, 0) + 1}).

strings(0, Sum) -> Sum;
strings(N, Sum) ->
    Text = iolist_to_binary(json:encode(#{id => N, tags => <<"alpha,beta,gamma,delta">>, scores => [1, 2, N]})),
    #{<<"tags">> := Tags} = json:decode(Text),
    Joined = iolist_to_binary(lists:join(<<" | ">>, binary:split(Tags, <<",">>, [global]))),
    strings(N - 1, Sum + byte_size(Joined) + byte_size(Text)).
