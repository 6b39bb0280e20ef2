import random

from tests.support import services
from tests.support.crowds import PoolRater, check_pool, invite_many, open_wmt24_pool, wait_for_submissions

BUDGET = 1500


def test_sixty_raters_draw_at_once_and_the_server_is_killed_midway(either, data):
    site = either.site
    open_wmt24_pool(site, data, "--budget", BUDGET)
    either.start_web()
    raters = [PoolRater(link, random.random) for link in invite_many(site, 60)]
    for rater in raters:
        rater.start()
    wait_for_submissions(raters, 20)
    site.kill()
    services.eventually(lambda: not site.is_listening())
    either.start_web()
    for rater in raters:
        rater.join(240)
    assert sum(rater.failures for rater in raters) > 0
    check_pool(site, raters, BUDGET)
