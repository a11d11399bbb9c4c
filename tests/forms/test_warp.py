import cv2
import numpy as np

from numerink.forms.warp import Sightings, Warp, flattened

SIZE = 900, 1200


def test_a_curl_is_followed_in_spite_of_false_sightings(rng):
    points = rng.uniform(0, SIZE, (300, 2))
    curl = 8 * np.sin(points[:, ::-1] / 250)
    seen = curl + rng.normal(0, 0.5, curl.shape)
    seen[:45] = rng.uniform(-20, 20, (45, 2))
    warp = Warp(np.eye(3), SIZE).fitted(*(Sightings(points, shifts) for shifts in seen.T))
    assert np.quantile(np.abs(warp(points) - points - curl), 0.98) < 1


def test_flattening_agrees_with_opencv(rng):
    picture = cv2.GaussianBlur(rng.integers(0, 256, (300, 300), np.uint8), (0, 0), 1.5)
    perspective = np.array([[0.9, 0.2, 20], [-0.1, 1.1, 40], [2e-4, 1e-4, 1]])
    # OpenCV counts from a pixel's middle.
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = np.linalg.inv(half) @ perspective @ half
    expected = cv2.warpPerspective(picture, matrix, (200, 170), flags=flags)
    flat = flattened(picture, Warp(perspective, (200, 170)), (200, 170))
    assert np.abs(flat.astype(int) - expected).max() <= 2
