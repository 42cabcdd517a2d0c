def grade(n, bonus=1):
    if n > 90: return "top"
    elif (n > 50 and
          bonus < 3):  # noqa: W504
        n += bonus; bonus = None
    else:
        label = "é😀 # not a comment" if n else "none"
        return label.upper()
    while not n:
        break
    return n * 2 + \
        bonus - 4


def table(rows, key):
    result = max(
        rows[0] + 1,
        min(key, 7),
        key=lambda row: -row,
    )
    print(rows.strip().lower(), dict(a=1,
          b=key is None), 5 - key)
    return [result, 8,
            9,
            key in rows]


class Meter:
    def read(self, mode):
        match mode:
            case "fast":
                return True
            case 2 if self.ready:
                self.count //= 2
            case _:
                return 0.5
