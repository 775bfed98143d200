"""The practice site. It is invented, so it gives no condition a head start and uses up no site."""

from app.study.taking.reading import OpenSite

TITLE = "Millbrook Community Garden"
PAGES = {
    "Welcome": """\
We are a group of neighbours who grow vegetables and fruit on what was once a railway yard. Anyone \
may ask for a plot, and beginners are welcome.

In spring we sow beans, lettuce and tomatoes under glass. By summer the beds need watering every \
evening, and the harvest lasts until the first frost. We make our own compost, and save seed \
from one season to the next.""",
    "This month in the beds": """\
Now is the time to prune the apple trees and dig compost into the soil. Garlic and onions can be \
planted as long as the ground is soft.

Slugs have found the seedlings again. Please weed the paths, where they hide, and cover the young \
plants at night.""",
    "From plot to pot": """\
Too many courgettes? Fry them with an onion and some butter, add stock, and simmer for twenty \
minutes. The soup keeps for three days.

Bring your own favourite recipe to the autumn supper, where we cook and eat together.""",
}
TOPICS = (  # the site is about the second and the fourth
    "train station railway ticket platform timetable passenger fare carriage journey line delay "
    "signal track express route",
    "garden plant soil seed grow compost vegetable harvest bed sow water weed fruit prune plot "
    "season",
    "court judge law trial appeal evidence lawyer ruling case witness jury verdict claim hearing "
    "statute counsel",
    "recipe cook soup butter oven simmer onion flour taste supper fry kitchen dish salt bake stock",
    "match team goal league player coach score stadium cup referee club win striker fan penalty "
    "final",
    "music concert choir song orchestra piano melody band sing rhythm stage violin album tune "
    "chord perform",
)


def reading(page: int) -> OpenSite:
    page = min(max(page, 1), len(PAGES))
    return OpenSite(TITLE, "", list(PAGES), page, list(PAGES.values())[page - 1])
