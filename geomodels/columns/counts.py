"""A number with its noun, in the singular for one."""


def noun_for(count: float, noun: str) -> str:
    """Such as "mix" for one, and "mixes" for any other count."""
    if count == 1:
        return noun
    return f"{noun}es" if noun.endswith(("s", "x", "tch", "sh")) else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Such as "1 result" or "1,030 results"."""
    return f"{count:,} {noun_for(count, noun)}"


def say_days(age: float) -> str:
    """Such as "1 day", "0.5 days" or "28 days"."""
    return f"{age:.4g} {noun_for(float(f'{age:.4g}'), 'day')}"
