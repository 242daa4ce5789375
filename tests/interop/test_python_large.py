"""Arrays long enough to be checked in stretches, with one odd value at the edge of a stretch."""

import cutline
import numpy as np
import pytest

ROWS = 70_000
EDGES = (0, 2**15 - 1, 2**15, 2**16 - 1, 2**16, ROWS - 1)
LABELS = (np.arange(ROWS) % 2).astype(np.uint8)


@pytest.mark.parametrize("row", EDGES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_missing_score_is_found(row: int, dtype: type[np.floating]) -> None:
    scores = np.linspace(0, 1, ROWS).astype(dtype)
    scores[row] = np.nan
    with pytest.raises(cutline.Error) as caught:
        cutline.evaluate(LABELS, scores)
    assert (caught.value.code, caught.value.row) == ("missing_value", row)


@pytest.mark.parametrize("row", EDGES)
def test_a_logit_among_probabilities_is_found(row: int) -> None:
    scores = np.full((ROWS, 4), 0.25, np.float32)
    scores[row, 3] = 2
    with pytest.raises(cutline.Error) as caught:
        cutline.evaluate(np.arange(ROWS) % 4, scores)
    assert (caught.value.code, caught.value.row) == ("transform_needed", row)


@pytest.mark.parametrize(("dtype", "label"), [(np.uint8, 2), (np.uint16, 256), (np.int32, 2**16)])
def test_a_late_third_label_is_a_class(dtype: type[np.integer], label: int) -> None:
    labels = LABELS.astype(dtype)
    labels[-1] = label
    assert len(cutline.evaluate(labels, predictions=LABELS, ignore_label="none").classes) == 3


def test_labels_that_keep_turning_up_are_all_counted() -> None:
    rows = np.arange(20 * ROWS)
    labels = rows // (3 * ROWS) * (rows % 3 == 0)
    report = cutline.evaluate(labels, predictions=0 * labels)
    assert [entry.support for entry in report.classes] == np.bincount(labels).tolist()
