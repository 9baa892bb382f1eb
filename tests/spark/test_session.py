import signal

import pytest

from kpe_spark.spark.session import _signals_deferred


@pytest.mark.parametrize(("interrupts", "finishes"), [(1, True), (2, False)])
def test_the_first_interrupt_waits_for_the_jvm_to_start(interrupts, finishes):
    before, finished = signal.signal(signal.SIGINT, signal.default_int_handler), False
    with pytest.raises(KeyboardInterrupt), _signals_deferred():
        for _ in range(interrupts):
            signal.raise_signal(signal.SIGINT)
        finished = True
    assert finished == finishes and signal.signal(signal.SIGINT, before) is signal.default_int_handler
