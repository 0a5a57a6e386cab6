"""Times LTT-GAN's ElasticAug in albumentations on one core: `python elastic_peer.py share/demo/portrait.png`.

Albumentations gets its fastest settings: 8-bit pictures, a separable blur where that is possible, and the approximate
warp, whose 17 px kernel is narrower than the paper's.
"""

import os
import sys
import time

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"

import albumentations as alb
import cv2

RUNS = 300


def steps(side: int) -> alb.Compose:
    """The warp, blur, shrink, noise and enlargement of a square picture."""
    warp = alb.ElasticTransform(
        alpha=100, sigma=10, approximate=True, noise_distribution="uniform", border_mode=cv2.BORDER_REFLECT_101, p=1
    )
    even_blur = alb.GaussianBlur(blur_limit=(51, 89), sigma_limit=(5, 25), p=1)
    rotated_blur = alb.AdvancedBlur(blur_limit=(51, 89), sigma_x_limit=(5, 25), sigma_y_limit=(5, 25), p=1)
    shrinks = [alb.Resize(round(side / shrink), round(side / shrink)) for shrink in (1.25 + i / 2 for i in range(14))]
    noise = alb.GaussNoise(std_range=(0, 20 / 255), p=1)
    return alb.Compose(
        [warp, alb.OneOf([even_blur, rotated_blur], p=1), alb.OneOf(shrinks, p=1), noise, alb.Resize(side, side)],
        seed=1,
    )


def main(path: str) -> None:
    """Prints the mean processor time for a picture."""
    cv2.setNumThreads(1)
    picture = cv2.imread(path)
    if picture is None:
        raise SystemExit(f"{path}: is not a picture")
    degrade = steps(len(picture))
    degrade(image=picture)
    start = time.process_time()
    for _ in range(RUNS):
        degrade(image=picture)
    print(f"albumentations {alb.__version__}: {(time.process_time() - start) / RUNS * 1000:.2f} ms")


if __name__ == "__main__":
    main(sys.argv[1])
