%% Erlang/OTP's side of ../guests/shapes.sst.
-module(shapes).
-export([nbody/1, sieve/1, words/1, search/1, records/1, parser/1, indirect/1, sorting/1, quicksort/1]).
-compile({inline, [random/1]}).

random(Seed) -> (Seed * 75 + 74) rem 65537.

shuffled(0, _) -> [];
shuffled(N, Seed) -> Next = random(Seed), [Next | shuffled(N - 1, Next)].

digest(Items) -> lists:foldl(fun(Item, Sum) -> (Sum * 31 + Item) rem 1000003 end, 0, Items).

nbody(N) ->
    nbody(N, [{0.0, 0.0, 0.0, 0.0, 40.0}, {4.0, 0.0, 0.0, 3.0, 0.04}, {0.0, 8.0, -2.2, 0.0, 0.01},
              {-13.0, 0.0, 0.0, -1.7, 0.002}, {0.0, -15.0, 1.6, 0.0, 0.002}]).
nbody(0, [_, {X, _, _, _, _} | _]) -> trunc(X * 1.0e6);
nbody(N, Bodies) -> nbody(N - 1, [moved(X, Y, VX, VY, M, Bodies) || {X, Y, VX, VY, M} <- Bodies]).

moved(X, Y, VX, VY, M, []) -> {X + VX * 0.01, Y + VY * 0.01, VX, VY, M};
moved(X, Y, VX, VY, M, [{OX, OY, _, _, Other} | Rest]) when is_float(X), is_float(Y) ->
    DX = OX - X,
    DY = OY - Y,
    Square = DX * DX + DY * DY + 0.5,
    Pull = Other * 0.01 / (Square * math:sqrt(Square)),
    moved(X, Y, VX + DX * Pull, VY + DY * Pull, M, Rest).

sieve(N) -> sieve(2, N, atomics:new(N, []), 0).
sieve(N, N, _, Count) -> Count;
sieve(I, N, Struck, Count) ->
    case atomics:get(Struck, I) of
        0 -> strike(I * I, I, N, Struck), sieve(I + 1, N, Struck, Count + 1);
        1 -> sieve(I + 1, N, Struck, Count)
    end.

strike(At, _, N, _) when At >= N -> ok;
strike(At, Step, N, Struck) -> atomics:put(Struck, At, 1), strike(At + Step, Step, N, Struck).

words(N) ->
    Words = [["/usr/share/dictionary/", integer_to_list(Seed rem 500)] || Seed <- shuffled(2000, 0)],
    words(N, iolist_to_binary(lists:join(" ", Words)), #{}).
words(0, _, Counts) -> map_get(<<"/usr/share/dictionary/74">>, Counts) + map_size(Counts);
words(N, Text, Counts) ->
    Count = fun(Word, SoFar) -> SoFar#{Word => maps:get(Word, SoFar, 0) + 1} end,
    words(N - 1, Text, lists:foldl(Count, Counts, binary:split(Text, <<" ">>, [global]))).

search(N) -> Seen = atomics:new(N, []), atomics:put(Seen, 1, 1), search([0], [], 0, 0, N, Seen).
search([], [], _, Sum, _, _) -> Sum;
search([], Found, Depth, Sum, N, Seen) -> search(Found, [], Depth + 1, Sum, N, Seen);
search([Node | Rest], Found, Depth, Sum, N, Seen) ->
    New = [To || Edge <- [1, 2, 3], To <- [(Node * 3 + Edge) rem N], atomics:exchange(Seen, To + 1, 1) == 0],
    search(Rest, New ++ Found, Depth, Sum + Depth, N, Seen).

records(N) ->
    Account = #{name => <<"somebody">>, balance => 0, visits => 0, is_active => true},
    records(N, 0, array:new(100, {default, Account})).
records(0, _, Accounts) -> #{balance := B, visits := V} = array:get(7, Accounts), B + V;
records(N, Last, Accounts) ->
    Seed = random(Last),
    #{balance := B, visits := V} = Account = array:get(Seed rem 100, Accounts),
    Changed = Account#{balance := (B + Seed) rem 1000003, visits := V + 1},
    records(N - 1, Seed, array:set(Seed rem 100, Changed, Accounts)).

parser(N) ->
    Text = binary:copy(<<"12 + 345 * 6 + 78 * 9 * 10 + 1+">>, 100),
    lists:foldl(fun(_, Sum) -> parse(Text, Sum, 1, 0) end, 0, lists:seq(1, N)).

parse(<<" ", Rest/binary>>, Sum, Product, Number) -> parse(Rest, Sum, Product, Number);
parse(<<"*", Rest/binary>>, Sum, Product, Number) -> parse(Rest, Sum, Product * Number, 0);
parse(<<"+", Rest/binary>>, Sum, Product, Number) -> parse(Rest, (Sum + Product * Number) rem 1000003, 1, 0);
parse(<<Digit, Rest/binary>>, Sum, Product, Number) -> parse(Rest, Sum, Product, Number * 10 + Digit - $0);
parse(<<>>, Sum, _, _) -> Sum.

indirect(N) ->
    indirect(0, N, 0, {fun(X, Y) -> X + Y end, fun(X, _) -> X * 3 end, fun(X, _) -> 65536 - X end,
                       fun(X, Y) -> X + Y * 7 end}).
indirect(N, N, X, _) -> X;
indirect(I, N, X, Table) -> indirect(I + 1, N, (element(I band 3 + 1, Table))(X, I) band 65535, Table).

sorting(N) -> digest(lists:sort(shuffled(N, 0))).

quicksort(N) -> digest(sorted(shuffled(N, 0), [])).

sorted([], Tail) -> Tail;
sorted([Pivot | Rest], Tail) -> partition(Rest, Pivot, [], [], Tail).

partition([], Pivot, Low, High, Tail) -> sorted(Low, [Pivot | sorted(High, Tail)]);
partition([Item | Rest], Pivot, Low, High, Tail) when Item =< Pivot -> partition(Rest, Pivot, [Item | Low], High, Tail);
partition([Item | Rest], Pivot, Low, High, Tail) -> partition(Rest, Pivot, Low, [Item | High], Tail).
