"""Operations that are lowered by inlining this text, so that each serves items of any type.

`builtin_map` stands for `map`, and `list_pop` for that method of lists. Where an `assert` fails, the
interpreter takes over the position: it either reports Python's error, or has no such limit.
"""

from math import isqrt

from grundy import divisors, factors

# Each of these is lowered by code in library.rs.


def intrinsic_is_known(value):
    """Whether it is a constant."""


def intrinsic_kind(value):
    """The name of its type."""


def intrinsic_refuse():
    """Leaves the call to the interpreter."""


def intrinsic_text(value):
    """Itself, if it is a string."""


def intrinsic_key(value):
    """Checks that it is hashable."""


def intrinsic_sequence(items):
    """Something with the same items, that can be indexed."""


def intrinsic_entries(mapping):
    """The dict itself, seen as a list of pairs."""


def intrinsic_look_up(mapping, key):
    """A tuple of the key's one value, or None."""


def intrinsic_sort(items, by_first, reverse):
    """Sorts a list stably, by its items or by the first field of each."""


# Comparisons and loops


def contains(items, wanted):
    return any(item == wanted for item in items)


def have_equal_items(first, second):
    return len(first) == len(second) and all(first[at] == second[at] for at in range(len(first)))


def comes_before(first, second, may_equal):
    for at in range(min(len(first), len(second))):
        if first[at] != second[at]:
            return first[at] <= second[at] if may_equal else first[at] < second[at]
    return len(first) <= len(second) if may_equal else len(first) < len(second)


def live_items(items):
    at = 0
    while at < len(items):
        yield items[at]
        at += 1


# Built-in functions


def builtin_enumerate(items, /, start=0):
    number = start + 0
    for item in items:
        yield number, item
        number += 1


def builtin_zip(first, /, *others):
    return zipped(first, tuple(intrinsic_sequence(other) for other in others))


def zipped(first, others):
    for at, item in enumerate(first):
        if any(at >= len(other) for other in others):
            return
        yield (item, *(other[at] for other in others))


def builtin_map(function, items, /, *others):
    if len(others) == 0:
        return (function(item) for item in items)
    return (function(*row) for row in builtin_zip(items, *others))


def builtin_filter(test, items, /):
    return (item for item in items if (item if test is None else test(item)))


def builtin_reversed(items, /):
    assert intrinsic_kind(items) not in ("set", "frozenset")
    return backwards(intrinsic_sequence(items), len(items))


def backwards(items, count):
    for at in range(count - 1, -1, -1):
        if at >= len(items):
            return
        yield items[at]


def builtin_iter(items, /):
    yield from items


def builtin_next(items, /, *default):
    assert intrinsic_kind(items) == "iterator"
    for item in items:
        return item
    return default[0]


def builtin_sorted(items, /, *, key=None, reverse=False):
    result = list(items)
    list_sort(result, key=key, reverse=reverse)
    return result


def builtin_min(first, /, *others, key=None, default=contains):
    return best_of(first, others, key, default, lambda new, old: new < old)


def builtin_max(first, /, *others, key=None, default=contains):
    return best_of(first, others, key, default, lambda new, old: new > old)


def best_of(first, others, key, default, beats):
    if not intrinsic_is_known(len(others)):
        intrinsic_refuse()
    best = None
    for item in (first, *others) if len(others) else first:
        score = item if key is None else key(item)
        if best is None or beats(score, best[0]):
            best = score, item
    if best is None:
        # A function stands for a default that is not given.
        assert intrinsic_kind(default) != "function"
        return default
    return best[1]


def builtin_reduce(function, items, /, *start):
    total = start if len(start) else None
    for item in items:
        total = (item if total is None else function(total[0], item),)
    return total[0]


def builtin_partial(function, /, *first):
    return lambda *rest: function(*first, *rest)


def builtin_prod(items, /, *, start=1):
    for item in items:
        start = start * item
    return start


def builtin_divisors(n, /):
    if n > 10**4:
        # The interpreter factorises, which is quicker for large numbers.
        return divisors(n)
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return small + [n // d for d in reversed(small) if d * d != n]


def each_divisor(n):
    assert n >= 0
    for d in range(1, n + 1):
        if n % d == 0:
            yield d


def builtin_factors(n, /):
    assert n >= 0
    if n > 10**6:
        return factors(n)
    found, trial = [], 2
    while n > 1:
        if n % trial == 0:
            found.append(trial)
            n //= trial
        else:
            trial = n if trial * trial > n else trial + 1
    return found


def builtin_zeckendorf(n, /):
    assert n >= 0
    terms, term, after = [], 1, 2
    while after <= n:
        term, after = after, term + after
    while n > 0:
        if term <= n:
            terms.append(term)
            n -= term
        term, after = after - term, term
    return terms[::-1]


def builtin_components(items, adjacent, /):
    """Each item is tested against the latest ones first, until it has met every component."""
    items = tuple(frozenset(items))
    firsts, count = [], 0
    for new, item in enumerate(items):
        own, unmet = new, count
        for old in range(new - 1, -1, -1):
            if unmet == 0:
                break
            other = firsts[old]
            if other != own and adjacent(items[old], item):
                if own != new:
                    for at in range(new):
                        if firsts[at] == max(own, other):
                            firsts[at] = min(own, other)
                own, unmet = min(own, other), unmet - 1
        firsts.append(own)
        count = unmet + 1
    return [
        frozenset(items[at] for at in range(first, len(items)) if firsts[at] == first)
        for first in range(len(items))
        if firsts[first] == first
    ]


# itertools


def builtin_chain(*sources):
    return builtin_from_iterable(sources)


def builtin_from_iterable(sources, /):
    for source in sources:
        yield from source


def builtin_product(*sources, repeat=1):
    assert repeat >= 0
    if intrinsic_is_known(len(sources) * repeat):
        # A range stays one, so that its loop needs no memory.
        pools = tuple(it if intrinsic_kind(it) == "range" else tuple(it) for it in sources)
        return nested_product(pools if repeat == 1 else pools * repeat, ())
    return odometer(tuple(tuple(source) for source in sources) * repeat)


def nested_product(pools, chosen):
    if len(chosen) == len(pools):
        yield chosen
    else:
        for item in pools[len(chosen)]:
            yield from nested_product(pools, (*chosen, item))


def odometer(pools):
    places = [0] * len(pools)
    last = 0 if all(pools) else -1
    while last >= 0:
        yield tuple(pools[at][places[at]] for at in range(len(pools)))
        last = len(pools) - 1
        while last >= 0 and places[last] == len(pools[last]) - 1:
            places[last] = 0
            last -= 1
        if last >= 0:
            places[last] += 1


def builtin_combinations(items, /, r):
    return choices(tuple(items), r, 1)


def builtin_combinations_with_replacement(items, /, r):
    return choices(tuple(items), r, 0)


def choices(pool, count, gap):
    assert count >= 0
    if intrinsic_is_known(count) and count <= 4:
        return nested_choices(pool, count, gap, 0, ())
    return stepped_choices(pool, count, gap)


def nested_choices(pool, count, gap, first, chosen):
    if len(chosen) == count:
        yield chosen
    else:
        for at in range(first, len(pool) - (count - len(chosen) - 1) * gap):
            yield from nested_choices(pool, count, gap, at + gap, (*chosen, pool[at]))


def stepped_choices(pool, count, gap):
    places = [at * gap for at in range(count)]
    last = 0 if count == 0 or places[-1] < len(pool) else -1
    while last >= 0:
        yield tuple(pool[at] for at in places)
        last = count - 1
        while last >= 0 and places[last] + (count - last - 1) * gap == len(pool) - 1:
            last -= 1
        if last >= 0:
            first = places[last] + 1
            for at in range(last, count):
                places[at] = first + (at - last) * gap


def builtin_permutations(items, /, r=None):
    pool = tuple(items)
    count = len(pool) if r is None else r
    assert count >= 0
    if not intrinsic_is_known(count) or count > 4:
        intrinsic_refuse()
    return arrangements(pool, count, ())


def arrangements(pool, count, places):
    if len(places) == count:
        yield tuple(pool[at] for at in places)
    else:
        for at in range(len(pool)):
            if at not in places:
                yield from arrangements(pool, count, (*places, at))


def builtin_accumulate(items, /, func=None):
    total = None
    for item in items:
        if total is None:
            total = (item,)
        else:
            total = (total[0] + item if func is None else func(total[0], item),)
        yield total[0]


def builtin_pairwise(items, /):
    last = None
    for item in items:
        if last is not None:
            yield last[0], item
        last = (item,)


def builtin_groupby(items, /, key=None):
    items = tuple(intrinsic_sequence(items))
    return groups(items, items if key is None else tuple(key(item) for item in items))


def groups(items, keys):
    start = 0
    while start < len(items):
        stop = start + 1
        while stop < len(items) and keys[start] == keys[stop]:
            stop += 1
        yield keys[start], iter(items[start:stop])
        start = stop


def builtin_count(start=0, step=1):
    while True:
        yield start
        start += step


def builtin_repeat(item, /, times=None):
    return (item for _ in (builtin_count() if times is None else range(times)))


def builtin_islice(items, stop, /):
    assert stop >= 0
    if stop:
        for count, item in enumerate(items, 1):
            yield item
            if count == stop:
                return


def builtin_takewhile(test, items, /):
    for item in items:
        if not test(item):
            return
        yield item


def builtin_starmap(function, rows, /):
    return (function(*row) for row in rows)


# Methods of sequences


def sequence_count(items, wanted, /):
    return sum(item == wanted for item in items)


def sequence_index(items, wanted, /):
    for at, item in enumerate(items):
        if item == wanted:
            return at
    assert False


def extend_by_all(items, more):
    items[len(items) :] = more
    return items


def list_extend(items, more, /):
    if intrinsic_kind(more) == "iterator":
        for item in more:
            items.append(item)
    else:
        extend_by_all(items, more)


def list_insert(items, at, item, /):
    items[at:at] = (item,)


def list_pop(items, at, /):
    item = items[at]
    del items[at]
    return item


def list_remove(items, item, /):
    del items[sequence_index(items, item)]


def list_reverse(items, /):
    items[:] = tuple(items)[::-1]


def list_clear(items, /):
    del items[:]


def list_copy(items, /):
    return list(items)


def list_sort(items, /, *, key=None, reverse=False):
    if key is None:
        intrinsic_sort(items, False, reverse)
    else:
        pairs = [(key(item), item) for item in items]
        intrinsic_sort(pairs, True, reverse)
        items[:] = [item for _, item in pairs]


# Methods of sets


def set_copy(items, /):
    return items | frozenset()


def set_union(items, other, /):
    return items | frozenset(other)


def set_intersection(items, other, /):
    return items & frozenset(other)


def set_difference(items, other, /):
    return items - frozenset(other)


def set_symmetric_difference(items, other, /):
    return items ^ frozenset(other)


def set_issubset(items, other, /):
    return items <= frozenset(other)


def set_issuperset(items, other, /):
    return items >= frozenset(other)


def set_isdisjoint(items, other, /):
    return not items & frozenset(other)


def set_update(items, other, /):
    items |= frozenset(other)


def set_intersection_update(items, other, /):
    items &= frozenset(other)


def set_difference_update(items, other, /):
    items -= frozenset(other)


def set_symmetric_difference_update(items, other, /):
    items ^= frozenset(other)


def set_remove(items, item, /):
    assert item in items
    items.discard(item)


def set_pop(items, /):
    item = builtin_next(iter(items))
    items.discard(item)
    return item


def set_clear(items, /):
    items &= frozenset()


# Dicts, which are lists of pairs that are searched one by one


def search_entries(mapping, key):
    intrinsic_key(key)
    for known, value in intrinsic_entries(mapping):
        if known == key:
            return (value,)
    return None


def place_of(entries, key):
    intrinsic_key(key)
    for at in range(len(entries)):
        if entries[at][0] == key:
            return at
    return -1


def has_key(mapping, key):
    return intrinsic_look_up(mapping, key) is not None


def get_entry(mapping, key):
    return intrinsic_look_up(mapping, key)[0]


def set_entry(mapping, key, value):
    entries = intrinsic_entries(mapping)
    at = place_of(entries, key)
    if at < 0:
        assert len(entries) < 512
        entries.append((key, value))
    else:
        entries[at] = entries[at][0], value


def set_pair(mapping, pair):
    key, value = pair
    set_entry(mapping, key, value)


def merge_into(mapping, other):
    for key, value in tuple(intrinsic_entries(other)):
        set_entry(mapping, key, value)
    return mapping


def merged(first, second):
    return merge_into(dict(first), second)


def dict_items(mapping, /):
    count = len(mapping)
    for entry in intrinsic_entries(mapping):
        yield entry
        assert len(mapping) == count


def dict_keys(mapping, /):
    return (key for key, _ in dict_items(mapping))


def dict_values(mapping, /):
    return (value for _, value in dict_items(mapping))


def dict_get(mapping, key, default=None, /):
    found = intrinsic_look_up(mapping, key)
    return default if found is None else found[0]


def dict_setdefault(mapping, key, default=None, /):
    if not has_key(mapping, key):
        set_entry(mapping, key, default)
    return get_entry(mapping, key)


def dict_pop(mapping, key, /, *default):
    entries = intrinsic_entries(mapping)
    at = place_of(entries, key)
    return default[0] if at < 0 else entries.pop(at)[1]


def dict_popitem(mapping, /):
    return intrinsic_entries(mapping).pop()


def dict_update(mapping, other, /):
    merge_into(mapping, dict(other))


def dict_clear(mapping, /):
    del intrinsic_entries(mapping)[:]


def dict_copy(mapping, /):
    return dict(mapping)


def builtin_fromkeys(keys, value=None, /):
    return {key: value for key in keys}


# Strings


def digits_of(number):
    digits, rest = [], abs(number)
    while rest or not digits:
        digits.append(chr(ord("0") + rest % 10))
        rest //= 10
    return ("-" if number < 0 else "") + "".join(digits)[::-1]


def number_of(text):
    assert text
    number = 0
    for digit in text:
        assert "0" <= digit <= "9"
        number = 10 * number + ord(digit) - ord("0")
    return number


def joined(glue, texts):
    letters = []
    for at, text in enumerate(texts):
        if at:
            letters += glue
        letters += intrinsic_text(text)
    return "".join(letters)


def find_from(text, wanted, start):
    for at in range(start, len(text) - len(wanted) + 1):
        if text[at : at + len(wanted)] == wanted:
            return at
    return -1


def has_text(text, wanted):
    return find_from(text, intrinsic_text(wanted), 0) >= 0


def str_find(text, wanted, start=0, /):
    assert start >= 0
    return find_from(text, intrinsic_text(wanted), start)


def str_index(text, wanted, start=0, /):
    at = str_find(text, wanted, start)
    assert at >= 0
    return at


def str_split(text, /, sep):
    assert intrinsic_text(sep)
    pieces, start = [], 0
    while (at := find_from(text, sep, start)) >= 0:
        pieces.append(text[start:at])
        start = at + len(sep)
    pieces.append(text[start:])
    return pieces


def str_count(text, wanted, /):
    assert intrinsic_text(wanted)
    count, start = 0, 0
    while (at := find_from(text, wanted, start)) >= 0:
        count, start = count + 1, at + len(wanted)
    return count


def str_replace(text, old, new, /):
    return joined(intrinsic_text(new), str_split(text, old))


def str_startswith(text, start, /):
    return text[: len(start)] == intrinsic_text(start)


def str_endswith(text, end, /):
    return len(end) <= len(text) and text[len(text) - len(end) :] == intrinsic_text(end)


def str_lstrip(text, letters, /):
    start = 0
    while start < len(text) and text[start] in intrinsic_text(letters):
        start += 1
    return text[start:]


def str_rstrip(text, letters, /):
    stop = len(text)
    while stop and text[stop - 1] in intrinsic_text(letters):
        stop -= 1
    return text[:stop]


def str_strip(text, letters, /):
    return str_rstrip(str_lstrip(text, letters), letters)
