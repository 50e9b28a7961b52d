"""`make bench`: the host time that FAST's timed region takes, with the chip model and without."""

import io
import json
import statistics

from antler import job
from antler.options import Options
from antler.runners.qemu import model_log

REPEATS = 7
TIME_LIMIT = 600


def seconds(harts, timing):
    options = Options(app="fast", harts=harts, timing=timing, format="json", timeout=TIME_LIMIT)
    output = io.BytesIO()
    with job.built(options) as built:
        assert built.run(output) == 0
        if timing == "native":  # where a cycle is a nanosecond
            return json.loads(output.getvalue())["cycles"] / 1e9
        _, begin, end, _ = model_log(built.work, "mark")  # the outer two are the whole run's
    return (end - begin) / 1e9


def main():
    runs = {
        "plain QEMU, 1 hart": (1, "native"),
        "model, 1 hart": (1, "chip"),
        "model, 256 harts": (256, "chip"),
    }
    samples = [[seconds(*run) for run in runs.values()] for _ in range(REPEATS)]
    columns = list(zip(*samples, strict=True))
    print(f"fast, class tiny: host time of the timed region, median of {REPEATS} (least to most)")
    for name, times in zip(runs, columns, strict=True):
        print(
            f"  {name:<20}{statistics.median(times):7.3f} s ({min(times):.3f} to {max(times):.3f})"
        )
    plain, one, many = map(statistics.median, columns)
    print(
        f"the model on 1 hart takes {one / plain:.2f} times plain QEMU's time (target: at most 6)"
    )
    print(f"256 harts take {many / one:.2f} times as long as 1 (target: at most 2)")


if __name__ == "__main__":
    main()
