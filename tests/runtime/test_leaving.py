from shatterproof.runtime.run import after_polls, leaving_when


def test_a_poll_leaves_just_its_own_block():
    trail = []
    with leaving_when(after_polls(5)) as outer:
        for attempt in range(9):
            with leaving_when(after_polls(2), outer) as inner:
                while True:
                    inner()
                    trail.append(attempt)
            trail.append("left")
    assert trail == [0, 0, "left", 1, 1]
