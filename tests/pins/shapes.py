"""A shape is a type, a list of one shape, or an object with exactly its keys. Any value may be null."""


def check(value, shape, where="value"):
    if value is None:
        return
    if isinstance(shape, dict):
        assert set(value) == set(shape), where
        for key, item in value.items():
            check(item, shape[key], f"{where}.{key}")
    elif isinstance(shape, list):
        assert type(value) is list, where
        for item in value:
            check(item, shape[0], f"{where}[]")
    else:
        assert type(value) is shape, where


def texts(keys):
    return dict.fromkeys(keys.split(), str)


def lists(keys):
    return {key: [str] for key in keys.split()}


def numbers(keys):
    return dict.fromkeys(keys.split(), int)


def truths(keys):
    return dict.fromkeys(keys.split(), bool)
