"""Many short rounds in turn, so that a machine whose speed drifts favours no side."""

from statistics import median, quantiles


async def alternate(contenders, rounds):
    """Each one's results. A first round warms up, and every other one runs in reverse."""
    results = {contender: [] for contender in contenders}
    for n in range(rounds + 1):
        for contender in contenders[:: -1 if n % 2 else 1]:
            results[contender].append(await contender())
    return [found[1:] for found in results.values()]


def rate(found):
    low, _, high = quantiles(found)
    return f"{median(found):,.0f} a second ({low:,.0f}–{high:,.0f})"


def ratio(ours, theirs):
    """The median of each round's own ratio, and its quartiles."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    low, _, high = quantiles(ratios)
    return f"{median(ratios):.2f}× ({low:.2f}–{high:.2f})"
